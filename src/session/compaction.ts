import { raiseClassic, reasonOf, refuses } from './classic.ts'
import type { Conversation } from './conversation.ts'
import type { CompactOutcome } from './outcomes.ts'
import type { Compaction, Summarize } from './types.ts'

export async function compact(
  conversation: Conversation,
  { trigger = 'auto', instructions, signal }: Compaction,
  summarize: Summarize,
): Promise<CompactOutcome> {
  const flight = { signal }
  const fields = { trigger, custom_instructions: instructions ?? null }
  const before = await raiseClassic(conversation, 'PreCompact', fields, flight)
  if (refuses(before)) return { skip: reasonOf(before) }

  const summary = await summarize([instructions, before.instructions].flat().filter(Boolean).join('\n\n'))
  // Hooks put back at SessionStart what a summary loses.
  const { context } = await raiseClassic(conversation, 'SessionStart', { source: 'compact' }, flight)
  await raiseClassic(conversation, 'PostCompact', { trigger, compact_summary: summary }, flight)
  return { summary, context }
}
