import type { Scope } from '../../chain/hook.ts'
import type { Fields } from '../../events/data.ts'
import type { PluginTier } from '../../events/origin.ts'
import type { Problem } from '../../events/problem.ts'
import type { Mod, Program } from '../program.ts'
import type { ModSessionOptions, Notes, SettledCall } from '../session.ts'

/** The descriptor of the file in which the sandbox keeps the name of the plugin that is running, and since when. */
export const MARKER_FD = 3
export const MARKER_BYTES = 256

/** What every sandbox process asks of its host. */
export interface HostBasics {
  /** It has no clock of its own to sleep on, so it asks to be sent `wake` after this many milliseconds. */
  wakeIn(ms: number): void
}

export interface SandboxBasics {
  /** With `true`, it shows that it is alive by asking to be woken again. */
  wake(mustAnswer: boolean): void
}

/** A mod whose program was sent ahead, under a number. */
export interface SentMod extends Omit<Mod, 'program'> {
  readonly program: number
  readonly isQuarantined: boolean
}

export interface Listening {
  readonly pattern: string
  readonly tier: PluginTier
}

interface InSession {
  readonly session: number
}

export interface DispatchRequest extends InSession {
  /** Names the dispatch when it arrives at the bottom. */
  readonly ticket: number
  readonly event: string
  readonly input: Fields
  readonly scope: Scope | undefined
  readonly wantsNotes: boolean
  readonly skipsUsers: boolean | undefined
  readonly boundMs: number | undefined
}

export interface DispatchReply {
  /** The number of the arrival whose answer, or error, stands unchanged. The host still has that. */
  readonly echo?: number
  readonly outcome?: unknown
  readonly error?: string
  readonly notes?: Notes
}

export interface EngineSandbox {
  define(program: { readonly key: number; readonly program: Program }): void
  forget(key: number): void
  open(
    request: InSession &
      Pick<ModSessionOptions, 'cwd' | 'surface' | 'overrides' | 'nouns' | 'events'> & {
        readonly mods: readonly SentMod[]
        readonly wantsCalls: boolean
        /** After a crash: the `session.start` that the fresh modules missed. */
        readonly started: Fields | undefined
      },
  ): { readonly problems: readonly Problem[]; readonly hooks: readonly Listening[] }
  dispatch(request: DispatchRequest): DispatchReply
  reload(
    request: InSession & { readonly mod: SentMod; readonly started: Fields | undefined },
  ): readonly Problem[]
  command(request: InSession & { readonly name: string; readonly args: Fields }): unknown
  move(request: InSession & { readonly cwd: string }): void
  close(request: InSession): void
}

export interface EngineHost {
  /** `input` is left out when the hooks did not change it. */
  arrive(
    arrival: InSession & { readonly ticket: number; readonly number: number; readonly input?: Fields },
  ): unknown
  serve(call: InSession & { readonly event: string; readonly input: Fields; readonly scope: Scope }): unknown
  report(news: InSession & { readonly problem: Problem }): void
  listening(news: InSession & { readonly hooks: readonly Listening[] }): void
  settled(news: InSession & { readonly call: SettledCall }): void
  news(news: InSession & { readonly topic: string; readonly news: unknown }): void
}
