import type { Fields } from '../../events/data.ts'
import { rowOf } from '../../events/table.ts'
import { toolUseOf } from '../tools/envelope.ts'
import type { Session } from '../types.ts'
import { standIn, toolResult } from './stand-ins.ts'

/** At these the bottom is hookchain's own, and does nothing outside the hooks. */
const SERVED = ['prompt.submit', 'tool.check', 'command.run', 'command.list', 'tool.list']

/** Raises the event with a stand-in at its bottom, which answers `result` if one is given. */
export async function fire(
  session: Session,
  event: string,
  input: Fields,
  result: unknown,
  signal?: AbortSignal,
): Promise<unknown> {
  if (event === 'tool.call') {
    const call = toolUseOf(input)
    return session.callTool({ ...call, signal }, () => result ?? toolResult(call.tool))
  }
  const row = rowOf(event)
  if (!row || row.kind === 'classic') return session.dispatch(event, input, { signal })
  if (result === undefined && SERVED.includes(event)) return session.dispatch(event, input, { signal })

  const answer = (e: Fields): unknown => standIn(event, row, e, result)
  if (!row.chunk) return session.dispatch(event, input, { core: answer, signal })
  // biome-ignore lint/correctness/useYield: the stand-in has a result, and no chunks.
  async function* core(e: Fields): AsyncGenerator {
    return answer(e)
  }
  const stream = session.stream(event, input, { core, signal })
  for await (const _chunk of stream);
  return stream.result
}
