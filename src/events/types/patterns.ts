import type { Fields } from '../data.ts'
import type { EventName, Frozen, InputOf, ToolEvent } from './events.ts'
import type { ToolInputs } from './tools.ts'

type GlobOf<E> = E extends `${infer Namespace}.${string}` ? `${Namespace}.*` : never
type Glob = GlobOf<EventName>

/** An event's name, `*`, `namespace.*`, or `!` before a name or a namespace. */
export type Pattern = EventName | Glob | '*' | `!${EventName | Glob}`

/** `tool.run` is heard by name alone. */
type Globbed = Exclude<EventName, 'tool.run'>

/** The events that a pattern selects. */
export type Selected<P> = P extends EventName
  ? P
  : P extends `!${infer Rest}`
    ? Exclude<Globbed, Selected<Rest>>
    : P extends `${infer Prefix}*`
      ? Extract<Globbed, `${Prefix}${string}`>
      : never

type Scalar = string | number | boolean | null
type AnyOf<T> = T | readonly AnyOf<T>[]
type AnyTest = Scalar | RegExp | readonly AnyTest[] | { readonly [key: string]: AnyTest }

type Test<Value> = unknown extends Value
  ? AnyTest
  : Value extends Scalar
    ? Value | RegExp
    : Value extends readonly (infer Item)[]
      ? Test<Item>
      : Value extends object
        ? PartialOf<Value>
        : never

type PartialOf<Input> = { readonly [K in keyof Input]?: AnyOf<Test<Input[K]>> }

/** A part of `e`. A leaf is a value or a regular expression, and a list means any of its entries. */
export type Matcher<E extends EventName> = E extends unknown ? PartialOf<InputOf<E>> : never

/** The values that a test lets through. */
type Passed<Given> = Given extends readonly (infer Each)[]
  ? Passed<Each>
  : Given extends Scalar
    ? Given
    : unknown

/** `plugin: '*'` matches every plugin, so that key tells nothing. */
type Known<Input, M> = {
  readonly [K in Exclude<keyof M & keyof Input, 'plugin'> as NonNullable<Input[K]> extends Scalar
    ? K
    : never]: Passed<M[K]>
}

type ArgumentsOf<Tool> = Tool extends keyof ToolInputs
  ? { readonly tool: Tool } & Frozen<ToolInputs[Tool]>
  : Fields

/** What `next` takes under a matcher: the event's input, with the arguments of the matched tools. */
export type Rewrite<E extends EventName, M> = E extends ToolEvent
  ? InputOf<E> & (M extends { tool: infer Tool } ? ArgumentsOf<Passed<Tool>> : unknown)
  : InputOf<E>

/** A hook's `e` under a matcher. */
export type Matched<E extends EventName, M> = E extends unknown ? Rewrite<E, M> & Known<InputOf<E>, M> : never

/** Those of the events whose input has every key of the matcher. */
export type Matchable<E extends EventName, M> = E extends unknown
  ? keyof M extends keyof InputOf<E>
    ? E
    : never
  : never
