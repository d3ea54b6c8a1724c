import type { Fields } from '../events/data.ts'
import type { Answers } from './answers.ts'
import type { SessionFacts } from './facts.ts'

/** What Linux passes to a program. */
const MAX_VARIABLE_BYTES = 128 * 1024

export function envAnswers(facts: SessionFacts): Answers {
  return {
    'env.get': ({ name }) => (Object.hasOwn(facts.env, name) ? facts.env[name] : undefined),

    'env.set'({ name, value }): Fields {
      // One bad variable would keep every later program from starting, classic guards included.
      if (!/^[^=\0]+$/.test(name) || value?.includes('\0')) {
        return { deny: 'A variable needs a name without "=", and can hold no NUL character.' }
      }
      if (Buffer.byteLength(`${name}=${value}`) >= MAX_VARIABLE_BYTES) {
        return { deny: 'A variable must be smaller than 128 KiB.' }
      }
      if (value === undefined) delete facts.env[name]
      else facts.env[name] = value
      return {}
    },
  }
}
