import type { Fields } from '../events/data.ts'

/** The bottoms of the events that only announce something, and so answer with what they were told. */
export const ECHOES = {
  'session.start': ({ cwd }) => ({ cwd }),
  'session.end': ({ sessionId }) => ({ sessionId }),
  'turn.start': ({ turnId }) => ({ turnId }),
  'turn.complete': ({ answer, usage }) => ({ text: answer, ...(usage !== undefined && { usage }) }),
  'skill.prompt': ({ text }) => ({ text }),
} satisfies Record<string, (input: Fields) => Fields>
