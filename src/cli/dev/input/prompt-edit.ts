import type { KeyPress } from '../../../events/types/records.ts'
import type { Draft } from '../../../ui/terminal/index.ts'
import type { Playground } from '../playground.ts'

/** Raises `prompt.edit` for what the person has just done to the prompt, and takes the hooks' word for the result. */
export async function reportEdit(
  { runner, composer }: Playground,
  before: Draft,
  key?: KeyPress,
): Promise<void> {
  const after = composer.draft
  if (!runner.session || after.text === before.text || !runner.isHooked('prompt.edit')) return
  const input = { ...before, ...spliceOf(before, after), origin: { kind: 'composer' }, ...(key && { key }) }
  const { text, cursor } = await runner.session.dispatch('prompt.edit' as string, input, {
    core: e => {
      const head = String(e.text).slice(0, Number(e.start)) + e.inputText
      return { text: head + String(e.text).slice(Number(e.end)), cursor: head.length }
    },
  })
  if (composer.draft === after && text !== after.text)
    composer.set({ text: String(text), cursor: Number(cursor) })
}

/** Every edit leaves the cursor at the end of what it put in. */
function spliceOf(before: Draft, after: Draft): { start: number; end: number; inputText: string } {
  const end = Math.max(0, before.text.length - (after.text.length - after.cursor))
  let start = 0
  while (start < Math.min(end, after.cursor) && before.text[start] === after.text[start]) start++
  return { start, end, inputText: after.text.slice(start, after.cursor) }
}
