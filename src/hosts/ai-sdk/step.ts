import { type LanguageModel, wrapLanguageModel } from 'ai'
import type { Fields } from '../../events/data.ts'
import type { Session } from '../../session/types.ts'
import { resolveModel } from './model.ts'
import {
  collect,
  type Generated,
  type Part,
  partsOf,
  StepCodec,
  type StepModel,
  type Streamed,
  type StreamPart,
} from './parts.ts'

type Params = Parameters<StepModel['doStream']>[0]
type Request = (model: StepModel, params: Params) => Promise<AsyncIterable<Part> | Iterable<Part>>

export interface Step {
  readonly session: Session
  readonly turnId: string
  readonly index: number
  /** The model that a hook named, if there is one. */
  modelFor(name: string): LanguageModel | undefined
}

/** A model whose request is the bottom of `turn.step`. */
export function withStepHooks(given: LanguageModel, step: Step): StepModel {
  return wrapLanguageModel({
    model: resolveModel(given),
    middleware: {
      async wrapGenerate({ model, params }): Promise<Generated> {
        let reply: Generated | undefined
        const parts = throughHooks(step, model, params, async (chosen, final) => {
          reply = await chosen.doGenerate(final)
          return partsOf(reply)
        })
        const collected = await collect(parts)
        // The SDK would parse this copy of the text in place of what the hooks left.
        const isSame = textIn(collected) === textIn(reply)
        return { warnings: [], ...reply, ...collected, ...(!isSame && { structuredOutputText: undefined }) }
      },

      async wrapStream({ model, params }): Promise<Streamed> {
        let reply: Streamed | undefined
        const parts = throughHooks(step, model, params, async (chosen, final) => {
          reply = await chosen.doStream(final)
          return reply.stream
        })
        // The SDK retries a request that fails here, and not one whose stream does.
        const first = await parts.next()
        const stream = new ReadableStream<StreamPart>({
          start: controller => controller.enqueue(first.value),
          async pull(controller): Promise<void> {
            const { done, value } = await parts.next()
            if (done) controller.close()
            else controller.enqueue(value as StreamPart)
          },
          cancel: async () => void (await parts.return(undefined)),
        })
        return { ...reply, stream }
      },
    },
  })
}

async function* throughHooks(
  step: Step,
  own: StepModel,
  params: Params,
  request: Request,
): AsyncGenerator<Part> {
  const { session, turnId, index } = step
  const codec = new StepCodec()
  const effort = params.reasoning
  /** An error that crosses the sandbox loses the class by which the SDK decides to retry. */
  let failure: unknown

  async function* core(e: Fields, { signal }: { signal: AbortSignal }): AsyncGenerator<unknown, Fields> {
    const other = e.model === own.modelId ? undefined : step.modelFor(String(e.model))
    const model = other ? wrapLanguageModel({ model: resolveModel(other), middleware: [] }) : own
    const reasoning = typeof e.effort === 'string' ? (e.effort as Params['reasoning']) : effort
    try {
      failure = undefined
      const parts = await request(model, { ...params, reasoning, abortSignal: signal })
      return { turnId, index, ...(yield* codec.encode(parts, model.modelId)) }
    } catch (error) {
      failure = error
      throw error
    }
  }

  const input = {
    turnId,
    index,
    messageCount: params.prompt.length,
    model: own.modelId,
    ...(effort && !['provider-default', 'none', 'minimal'].includes(effort) && { effort }),
  }
  try {
    yield* codec.decode(session.stream('turn.step', input, { core, signal: params.abortSignal }))
  } catch (error) {
    throw failure ?? error
  }
}

function textIn(reply: Pick<Generated, 'content'> | undefined): string | undefined {
  return reply?.content.map(part => (part.type === 'text' ? part.text : '')).join('')
}
