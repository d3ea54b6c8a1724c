// The SDK's stream parts as `turn.step` chunks, and back.
import type { wrapLanguageModel } from 'ai'
import type { Fields } from '../../events/data.ts'
import type { ChunkOf } from '../../events/types/index.ts'

export type StepModel = ReturnType<typeof wrapLanguageModel>
export type Generated = Awaited<ReturnType<StepModel['doGenerate']>>
export type Streamed = Awaited<ReturnType<StepModel['doStream']>>
export type StreamPart = Streamed['stream'] extends ReadableStream<infer Each> ? Each : never
/** A whole reply's reasoning has no stream part, and travels as it is. */
export type Part = StreamPart | Extract<Generated['content'][number], { type: 'reasoning' }>
export type Chunk = ChunkOf<'turn.step'>

type PartOf<Type> = Extract<Part, { type: Type }>

const STOP_REASONS: Readonly<Record<string, string>> = {
  stop: 'end_turn',
  length: 'max_tokens',
  'tool-calls': 'tool_use',
  'content-filter': 'refusal',
}

const NO_USAGE = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
}

/** Converts in both directions for one step, and keeps what the chunks have no field for. */
export class StepCodec {
  readonly #opaque: Part[] = []
  readonly #calls = new Map<string, PartOf<'tool-call'>>()
  #finish: PartOf<'finish'> | undefined
  readonly #openTexts = new Set<string>()
  readonly #asked = new Map<number, PartOf<'tool-call'>>()

  /** One reply as the bottom of the chain gives it. Returns the event's result. */
  async *encode(parts: AsyncIterable<Part> | Iterable<Part>, model: string): AsyncGenerator<Chunk, Fields> {
    const blocks: string[] = []
    const indexOf = (key: string): number =>
      blocks.includes(key) ? blocks.indexOf(key) : blocks.push(key) - 1
    const toolUses: Fields[] = []
    let answer = ''
    let ending: Pick<Extract<Chunk, { kind: 'stop' }>, 'stopReason' | 'usage'> = {
      stopReason: null,
      usage: null,
    }

    for await (const part of parts) {
      if (part.type === 'text-delta') {
        answer += part.delta
        yield { kind: 'text', index: indexOf(`text ${part.id}`), text: part.delta }
      } else if (part.type === 'text-start' || part.type === 'text-end') {
        yield this.#hide({ ...part, id: String(indexOf(`text ${part.id}`)) })
      } else if (part.type === 'tool-call' && !part.providerExecuted) {
        const index = indexOf(`tool ${part.toolCallId}`)
        this.#calls.set(part.toolCallId, part)
        toolUses.push({ name: part.toolName, input: parsed(part.input) })
        yield { kind: 'tool', index, id: part.toolCallId, name: part.toolName }
        yield { kind: 'input', index, json: part.input }
      } else if (part.type === 'finish') {
        this.#finish = part
        ending = { stopReason: STOP_REASONS[part.finishReason.unified] ?? null, usage: toUsage(part, model) }
        yield { kind: 'stop', ...ending }
      } else if (!part.type.startsWith('tool-input-')) {
        // Providers sign their reasoning, so hooks read a copy and the original goes on.
        if (part.type === 'reasoning-delta')
          yield { kind: 'thinking', index: indexOf(part.id), text: part.delta }
        if (part.type === 'reasoning') yield { kind: 'thinking', index: blocks.push('') - 1, text: part.text }
        yield this.#hide(part)
      }
    }
    return { answer, toolUses, ...ending }
  }

  /** What left the outermost hook, as one reply, however many requests the hooks made. */
  async *decode(chunks: AsyncIterable<unknown>): AsyncGenerator<Part> {
    for await (const chunk of chunks) yield* this.#toParts(chunk as Chunk)
    for (const id of this.#openTexts) yield { type: 'text-end', id }
    yield* this.#asked.values()

    const given = this.#finish?.finishReason ?? { unified: 'stop', raw: undefined }
    const isWhole = given.unified === 'stop' || given.unified === 'tool-calls'
    const unified = this.#asked.size > 0 ? 'tool-calls' : 'stop'
    yield {
      type: 'finish',
      usage: NO_USAGE,
      ...this.#finish,
      finishReason: isWhole ? { ...given, unified } : given,
    }
  }

  *#toParts(chunk: Chunk): Generator<Part> {
    if (chunk.kind === 'text') {
      const id = String(chunk.index)
      yield* this.#bound({ type: 'text-start', id })
      yield { type: 'text-delta', id, delta: chunk.text }
    } else if (chunk.kind === 'tool') {
      const { id: toolCallId, name: toolName } = chunk
      this.#asked.set(chunk.index, {
        ...this.#calls.get(toolCallId),
        type: 'tool-call',
        toolCallId,
        toolName,
        input: '',
      })
    } else if (chunk.kind === 'input') {
      const call = this.#asked.get(chunk.index)
      if (call) call.input += chunk.json
    } else if (chunk.kind === 'engine') {
      const part = this.#opaque[chunk.ref]
      if (part) yield* this.#bound(part)
    }
  }

  /** Keeps each text block opened once and closed once, whichever chunks the hooks dropped or made up. */
  *#bound(part: Part): Generator<Part> {
    if (part.type === 'text-end' && !this.#openTexts.delete(part.id)) return
    if (part.type === 'text-start') {
      if (this.#openTexts.has(part.id)) return
      this.#openTexts.add(part.id)
    }
    yield part
  }

  #hide(part: Part): Chunk {
    return { kind: 'engine', ref: this.#opaque.push(part) - 1 }
  }
}

/** A whole reply as if it had streamed. */
export function* partsOf({ content, finishReason, usage }: Generated): Generator<Part> {
  for (const [index, part] of content.entries()) {
    if (part.type !== 'text') yield part
    else {
      const id = String(index)
      yield { type: 'text-start', id, providerMetadata: part.providerMetadata }
      yield { type: 'text-delta', id, delta: part.text }
      yield { type: 'text-end', id, citations: part.citations }
    }
  }
  yield { type: 'finish', finishReason, usage }
}

/** The reverse of `partsOf`. */
export async function collect(
  parts: AsyncIterable<Part>,
): Promise<Pick<Generated, 'content' | 'finishReason' | 'usage'>> {
  const content: Generated['content'] = []
  const texts = new Map<string, Extract<Generated['content'][number], { type: 'text' }>>()
  for await (const part of parts) {
    if (part.type === 'finish') return { content, finishReason: part.finishReason, usage: part.usage }
    if (part.type === 'text-start') {
      const block = { type: 'text', text: '', providerMetadata: part.providerMetadata } as const
      texts.set(part.id, block)
      content.push(block)
    } else if (part.type === 'text-delta' || part.type === 'text-end') {
      const block = texts.get(part.id)
      if (block && part.type === 'text-delta') block.text += part.delta
      if (block && part.type === 'text-end') block.citations = part.citations
    } else {
      content.push(part as Generated['content'][number])
    }
  }
  throw new Error('The reply ended without its finish.')
}

function toUsage(
  { usage: { inputTokens, outputTokens } }: PartOf<'finish'>,
  model: string,
): Extract<Chunk, { kind: 'stop' }>['usage'] {
  return {
    input_tokens: inputTokens.noCache ?? inputTokens.total ?? 0,
    output_tokens: outputTokens.total ?? 0,
    cache_read_input_tokens: inputTokens.cacheRead ?? 0,
    cache_creation_input_tokens: inputTokens.cacheWrite ?? 0,
    model,
  }
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return json
  }
}
