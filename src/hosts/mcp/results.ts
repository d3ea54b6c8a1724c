import { isDeepStrictEqual } from 'node:util'
import { type Fields, isFields } from '../../events/data.ts'
import { textOf } from '../../session/text.ts'
import type { WrappedOutcome } from '../tools/wrap.ts'

/** A result with `isError`, as the failure that hooks expect. Its message holds all that the model would read. */
export class ToolFailure extends Error {
  readonly result: Fields

  constructor(result: Fields) {
    super(result.structuredContent === undefined ? textOf(result) : JSON.stringify(result))
    this.result = result
  }
}

/** The answer to `tools/call`. `original` is what the server gave, if it was called. Throws the server's own error. */
export function toCallResult(
  outcome: WrappedOutcome,
  original: Fields | undefined,
  hasOutputSchema: boolean,
): Fields {
  const result = resultOf(outcome, original)
  const notes = [
    ...outcome.context,
    ...(outcome.stop === undefined ? [] : [`A hook wants this turn to end: ${outcome.stop}`]),
  ]
  // A client would throw such a result away, text and all, unless it is marked as an error.
  const breaksSchema = hasOutputSchema && result !== original && result.structuredContent === undefined
  return {
    ...result,
    ...(notes.length > 0 && { content: [result.content ?? [], notes.map(toBlock)].flat() }),
    ...(breaksSchema && { isError: true }),
  }
}

function resultOf({ kind, value }: WrappedOutcome, original: Fields | undefined): Fields {
  if (kind === 'error') return { content: [toBlock(value)], isError: true }
  if (value instanceof ToolFailure) return value.result
  if (kind === 'thrown') throw value
  if (original && value === original) return original
  if (isBlocks(value)) return { content: value }
  if (!isFields(value) || !isBlocks(value.content)) return { content: [toBlock(textOf(value))] }

  return original?.structuredContent === undefined ? value : withoutStaleCopy(value, original)
}

/** Text and structured content are two copies, and either would give away what a hook removed from the other. */
function withoutStaleCopy(result: Fields, original: Fields): Fields {
  const isTextKept = isDeepStrictEqual(result.content, original.content)
  const isStructureKept = isDeepStrictEqual(result.structuredContent, original.structuredContent)
  if (isTextKept === isStructureKept || result.structuredContent === undefined) return result
  return isTextKept
    ? { ...result, content: [toBlock(JSON.stringify(result.structuredContent))] }
    : { ...result, structuredContent: undefined }
}

function isBlocks(value: unknown): boolean {
  return (
    Array.isArray(value) &&
    value.every(
      block =>
        isFields(block) &&
        ['text', 'image', 'audio', 'resource', 'resource_link'].includes(String(block.type)),
    )
  )
}

function toBlock(text: string): Fields {
  return { type: 'text', text }
}
