import type { Fields } from '../../events/data.ts'
import type { ContentBlock, ModelMessage } from '../../events/model.ts'
import type { Input } from '../answers.ts'
import type { SessionFacts, TranscriptRow } from '../facts.ts'
import { checkWhole } from '../limits.ts'

const MAX_ROWS = 4096

interface ApiMessage extends ModelMessage {
  readonly content: readonly ContentBlock[]
}

export async function readMessages(e: Input<'session.messages'>, facts: SessionFacts): Promise<unknown> {
  const { id, agentId, as, last, after, name } = e
  checkWhole('last', last, 1, MAX_ROWS)
  if (name !== undefined) throw new Error('hookchain keeps no named rows, so it cannot read by `name`.')
  if (after !== undefined && (last !== undefined || as !== undefined)) {
    throw new Error('`after` goes with neither `last` nor `as`.')
  }
  if (id !== undefined && id !== facts.id) return { deny: `The session ${id} is not this one.` }
  const rows = await facts.messages(agentId)
  if (rows === undefined) return { deny: `This session has no agent ${agentId}.` }
  if (as === 'api') return toApi(rows, last)

  const anchor = rows.findIndex(row => row.uuid === after)
  if (after !== undefined && anchor < 0) return { deny: `The conversation has no row ${after}.` }
  const chosen =
    after === undefined ? rows.slice(-(last ?? MAX_ROWS)) : rows.slice(anchor + 1, anchor + 1 + MAX_ROWS)
  const results = new Map(rows.flatMap(resultsOf).map(result => [result.tool_use_id, result]))
  const isRange = last !== undefined || after !== undefined
  return chosen.map(row => ({ ...summarize(row, results), ...(isRange && { uuid: row.uuid }) }))
}

/** The newest messages in the form of the Messages API, opening on a prompt where there is one. */
export function toApi(rows: readonly TranscriptRow[], last = MAX_ROWS): ApiMessage[] {
  const recent = rows.slice(-MAX_ROWS)
  const cut = Math.max(recent.length - last, 0)
  const isPrompt = (row: TranscriptRow): boolean => row.role === 'user' && resultsOf(row).length === 0
  const opening = recent.findLastIndex((row, index) => index <= cut && isPrompt(row))
  return recent
    .slice(opening < 0 ? cut : opening)
    .map(({ role, content }) => ({ role, content: blocksOf(content) }))
}

/** The text blocks of a message's or a tool result's content, joined. */
export function textOf(content: unknown): string {
  return blocksOf(content)
    .map(block => (block.type === 'text' ? block.text : ''))
    .join('')
}

function blocksOf(content: unknown): readonly ContentBlock[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }]
  return Array.isArray(content) ? content : []
}

function summarize(row: TranscriptRow, results: ReadonlyMap<unknown, Fields>): Fields {
  const toolUses = blocksOf(row.content)
    .filter(block => block.type === 'tool_use')
    .map(({ id, name, input }) => {
      const { isError, ...outcome } = results.get(id) ?? {}
      return { tool_use_id: id, tool: name, input, ...outcome, ...(isError === true && { isError }) }
    })
  const toolResults = resultsOf(row)
  return {
    role: row.role,
    text: textOf(row.content),
    toolUses,
    ...(toolResults.length > 0 && { toolResults }),
  }
}

function resultsOf({ content, toolUseResult }: TranscriptRow): Fields[] {
  return blocksOf(content)
    .filter(block => block.type === 'tool_result')
    .map(block => ({
      tool_use_id: block.tool_use_id,
      text: textOf(block.content),
      isError: block.is_error === true,
      ...(toolUseResult !== undefined && { result: toolUseResult }),
    }))
}
