import type { AgentTool } from '../classic/index.ts'
import type { Fields } from '../events/data.ts'
import type { Model } from '../events/model.ts'
import type { Origin } from '../events/origin.ts'
import type { Session } from './types.ts'

/** Where a request to the host comes from. */
export interface HostContext {
  readonly session: Session
  /** The plugin that made the request, or the engine. */
  readonly origin: Origin
  /** Aborts when the answer is no longer wanted. */
  readonly signal: AbortSignal
}

/**
 * Answers one event at the bottom of its chain. For a `$` call it returns the bare value, and a throw rejects
 * the caller. For an event that streams it is an async generator.
 */
export type Answer = (input: Fields, context: HostContext) => unknown

/** A tool call as the hooks left it. */
export interface ToolUse {
  readonly tool: string
  readonly input: Fields
  /** Absent when a mod only asks what the verdict would be. */
  readonly id?: string | undefined
  readonly agentId?: string | undefined
}

export interface Verdict {
  readonly decision: 'allow' | 'ask' | 'deny'
  readonly reason?: string | undefined
  /** The rule that decided. A PreToolUse hook's `allow` settles an `ask` unless a rule is behind it. */
  readonly rule?: string | undefined
}

/** May this tool call run? Answer `true` to let it. */
export interface PermissionQuestion {
  readonly kind: 'permission'
  readonly text: string
  readonly call: ToolUse
}

/** A mod's `$.ui.ask`. Answer with a label, labels joined by commas, or free text. */
export interface ChoiceQuestion {
  readonly kind: 'choice'
  readonly text: string
  readonly options: readonly string[]
  readonly header?: string | undefined
  readonly multiSelect: boolean
}

export type Question = PermissionQuestion | ChoiceQuestion

/** Puts a question to a person. `false` and `undefined` mean that they refused or dismissed it. */
export type Ask = (
  question: Question,
  context: HostContext,
) => boolean | string | undefined | Promise<boolean | string | undefined>

/** Something for the person to see, which the model does not read. */
export interface Notice {
  /**
   * `message` is a classic hook's `systemMessage`, `terminal` its `terminalSequence`, and `console` a mod's
   * console output. The others are named after their `$.ui` method.
   */
  readonly kind: string
  readonly plugin: string
  /** Absent when a mod clears its status line. */
  readonly text?: string | undefined
  /** The rest of a mod's call, such as a log line's `to` or a notification's `title`. */
  readonly details?: Fields
}

/** A prompt that no person typed: a mod's `$.prompt.submit`, or an `asyncRewake` hook waking the agent. */
export interface HookPrompt {
  readonly text: string
  readonly context: readonly string[]
}

export interface ToolInfo {
  readonly name: string
  readonly description: string
  readonly inputSchema?: Fields | undefined
}

export interface CommandInfo {
  readonly name: string
  readonly description: string
  readonly argumentHint?: string | undefined
  /** The plugin that registered it. */
  readonly plugin?: string | undefined
}

/** What lies at the bottom of the chain. Every part is optional, and a mod that needs a missing one is told which. */
export interface Host {
  /**
   * By event name, such as `fs.read`, or by noun, such as `process.*`. A function replaces hookchain's own
   * answer, and `false` withholds it.
   */
  readonly answers?: Readonly<Record<string, Answer | false>> | undefined
  /** The host's own permission rules. Without it, what no hook refuses is allowed. */
  readonly checkPermission?: ((call: ToolUse, context: HostContext) => Verdict | Promise<Verdict>) | undefined
  /** Without it, an `ask` is a denial and `$.ui.ask` rejects. */
  readonly ask?: Ask | undefined
  /** Behind `$.model`, and behind `prompt` and `agent` handlers. */
  readonly model?: Model | undefined
  readonly onNotice?: ((notice: Notice, session: Session) => void) | undefined
  /** Starts a turn with the prompt, or queues it. Its hooks have already run. */
  readonly onPrompt?: ((prompt: HookPrompt, session: Session) => void) | undefined
  /** The host's tools, which mods see in `$.tool.list`. */
  readonly tools?: readonly ToolInfo[] | undefined
  /** Runs a tool for a mod's `$.tool.call`, once the hooks have let it through. */
  readonly runTool?: ((call: ToolUse, context: HostContext) => unknown) | undefined
  /** Tools for `agent` handlers, beside the read-only ones that they always have. */
  readonly agentTools?: readonly AgentTool[] | undefined
  /** The names of the host's own events, such as `deploy.start`. Mods may hook them, and `dispatch` raises them. */
  readonly events?: readonly string[] | undefined
  /** The host's own nouns. `{ tickets: { open } }` gives mods `$.tickets.open(input)`, which is also an event. */
  readonly nouns?: Readonly<Record<string, Readonly<Record<string, Answer>>>> | undefined
}
