import type { InferInput } from 'valibot'
import type { CLASSIC_EVENTS } from '../classic/table.ts'
import type { Fields } from '../data.ts'
import type { MOD_EVENTS } from '../table.ts'
import type { CallValues } from './values.ts'

/** A host's own events. Augment it with entries such as `'deploy.start': { input: …; result: … }`. */
// biome-ignore lint/suspicious/noEmptyInterface: hosts and plugins augment it
export interface CustomEvents {}

/** The nouns that a host or a plugin adds to `$`. Each of their methods is an event too. */
// biome-ignore lint/suspicious/noEmptyInterface: hosts and plugins augment it
export interface CustomNouns {}

export type Frozen<T> = T extends (...args: never[]) => unknown
  ? T
  : T extends object
    ? { readonly [K in keyof T]: Frozen<T[K]> }
    : T

/** What a hook answers at a call. */
export type Answer<Value> =
  { value: Value; version?: number; deny?: undefined } | { deny: string; value?: undefined }

export type ValueOf<E> = E extends keyof CallValues ? CallValues[E] : undefined

/** The events whose `e` also holds the tool's arguments. */
export type ToolEvent = 'tool.call' | 'tool.run' | 'classic.PreToolUse'

type ModRows = typeof MOD_EVENTS
type ClassicRows = typeof CLASSIC_EVENTS

type ModEvents = {
  [E in keyof ModRows]: {
    input: InferInput<ModRows[E]['input']> & (E extends ToolEvent ? Fields : unknown)
    result: ModRows[E]['kind'] extends 'call' ? Answer<ValueOf<E>> : InferInput<ModRows[E]['result']>
    chunk: InferInput<NonNullable<ModRows[E]['chunk']>>
  }
}

type ClassicEvents = {
  [E in keyof ClassicRows as `classic.${E}`]: {
    input: InferInput<ClassicRows[E]['input']>
    result: InferInput<ClassicRows[E]['result']>
  }
}

type NounMethod = {
  [Noun in keyof CustomNouns]: {
    [Name in keyof CustomNouns[Noun] & string]: { event: `${Noun}.${Name}`; method: CustomNouns[Noun][Name] }
  }[keyof CustomNouns[Noun] & string]
}[keyof CustomNouns]

type MethodEvent<Method> = Method extends (input: infer Input) => infer Returned
  ? Returned extends AsyncGenerator<infer Chunk, infer Value>
    ? { input: Input; result: Answer<Value>; chunk: Chunk }
    : { input: Input; result: Answer<Awaited<Returned>> }
  : never

type NounEvents = { [Each in NounMethod as Each['event']]: MethodEvent<Each['method']> }

type Events = ModEvents & ClassicEvents & NounEvents & CustomEvents

export type EventName = keyof Events

/** A hook's `e`. */
export type InputOf<E extends EventName> = E extends unknown ? Frozen<Events[E]['input']> : never

/** What a hook returns, and what `next` resolves to. */
export type ResultOf<E extends EventName> = E extends unknown ? Frozen<Events[E]['result']> : never

/** What a streaming event yields. `never` for any other. */
export type ChunkOf<E extends EventName> = E extends unknown
  ? Events[E] extends { chunk: infer Chunk }
    ? Chunk
    : never
  : never

export type StreamingEvent = { [E in EventName]: [ChunkOf<E>] extends [never] ? never : E }[EventName]

/** An event's chunks. `result` settles once they are read out, and rejects if it is closed early. */
export type HookStream<Chunk = unknown, Result = unknown> = AsyncGenerator<Chunk, Result> & {
  readonly result: Promise<Result>
}
