// `hookchain/testing`: the types of the module `claude-code/testing`, which exists only inside a test run.
import type { Fields } from '../events/data.ts'
import type { PluginTier } from '../events/origin.ts'
import type {
  ChunkOf,
  EventName,
  InputOf,
  On,
  Options,
  Register,
  ResultOf,
  StreamingEvent,
} from '../events/types/index.ts'

export type { AssertionError } from './expect/index.ts'
export declare const expect: typeof import('./expect/index.ts').expect

type Raise<Event extends EventName> = (
  input?: Partial<InputOf<Event>>,
) => Event extends StreamingEvent ? AsyncGenerator<ChunkOf<Event>, ResultOf<Event>> : Promise<ResultOf<Event>>

type NounOf<Event> = Event extends `${infer Noun}.${string}` ? Noun : never

/** A test's `$`, which raises events as the engine does. */
export type TestApi = {
  readonly [Noun in NounOf<EventName>]: {
    readonly [Event in EventName as Event extends `${Noun}.${infer Method}` ? Method : never]: Raise<Event>
  }
} & {
  readonly ui: {
    mount(site: Fields): Promise<Readonly<Record<string, (...args: unknown[]) => Promise<unknown>>>>
  }
}

export interface TestOptions {
  readonly timeoutMs?: number
  readonly options?: Options
  readonly plugins?: readonly {
    readonly name: string
    readonly tier?: PluginTier
    readonly register: Register
  }[]
}

export type TestBody = ($: TestApi, on: On) => unknown

export interface MockClock {
  now(): number
  advance(ms: number): Promise<void>
  set(ms: number): Promise<void>
  settle(): Promise<void>
  sleep(ms: number): Promise<void>
}

export declare function test(name: string, body: TestBody): void
export declare function test(name: string, options: TestOptions, body: TestBody): void
export declare function describe(name: string, body: () => void): void
export declare function tier(name: PluginTier): void
export declare const mock: {
  clock(on: On, options?: { readonly now?: number }): MockClock
  store(on: On, entries?: Fields): void
  env(on: On, variables: Readonly<Record<string, string>>): void
  session(on: On): { appended(): readonly Fields[] }
}
