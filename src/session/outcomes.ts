import type { Fields } from '../events/data.ts'
import type { ContentBlock } from '../events/model.ts'

interface MayStop {
  /** Set when a hook wants the turn to end, to the reason why. */
  readonly stop?: string
}

interface AfterCall extends MayStop {
  /** Changes to permission rules, as a PermissionRequest hook that allowed the call gave them. The host applies them. */
  readonly updatedPermissions?: readonly unknown[]
}

interface Refusal {
  /** Set when a hook does not want the refused text shown beside the reason. */
  readonly suppressOriginalPrompt?: true
}

/** The call was refused, or its result withheld. Give the model `deny` as the tool's error. */
export interface ToolDenied extends AfterCall {
  readonly deny: string
  /** Present when hooks also gave the model something to read. */
  readonly context?: readonly string[]
  readonly defer?: undefined
  readonly result?: undefined
  readonly isError?: undefined
}

/** A hook put the call off. The tool did not run; make the same call again later. */
export interface ToolDeferred extends AfterCall {
  readonly defer: true
  readonly context?: readonly string[]
  readonly deny?: undefined
  readonly result?: undefined
  readonly isError?: undefined
}

export interface ToolAnswered<Result = unknown> extends AfterCall {
  /** The very value that the tool returned, unless a hook gave another, which may have any shape. */
  readonly result: Result
  /** What the model should read after the result. */
  readonly context: readonly string[]
  /** Blocks that a hook on `tool.run` wants the model to read in place of `result`. */
  readonly content?: readonly ContentBlock[]
  readonly isError?: undefined
  readonly deny?: undefined
  readonly defer?: undefined
}

/** The tool threw, or a hook answered with an error. */
export interface ToolFailed extends AfterCall {
  readonly isError: true
  /** The error's message, unless a hook gave something else. */
  readonly result: unknown
  readonly context: readonly string[]
  readonly deny?: undefined
  readonly defer?: undefined
}

export type ToolOutcome<Result = unknown> = ToolDenied | ToolDeferred | ToolAnswered<Result> | ToolFailed

/** A call that the hooks let through, with their chain held until one of its three methods is called. */
export interface HeldTool<Input = Fields> {
  /** What to run the tool with. */
  readonly input: Input
  /** Set when a person must approve the call first, to the question. If they refuse, call `cancel`. */
  readonly ask: string | undefined
  finish<Result>(result: Result): Promise<ToolOutcome<Result>>
  fail(error: unknown): Promise<ToolOutcome>
  /** The tool did not run. */
  cancel(reason?: string): Promise<ToolOutcome>
}

/** A prompt that must not reach the model. Show `drop` to the person. */
export interface PromptDropped extends MayStop, Refusal {
  readonly drop: string
  readonly text?: undefined
  readonly context?: undefined
  readonly turnId?: undefined
}

export interface PromptEntered extends MayStop {
  /** The prompt as the hooks left it. */
  readonly text: string
  /** What the model should read beside it. */
  readonly context: readonly string[]
  readonly turnId: string
  readonly drop?: undefined
}

export type PromptOutcome = PromptDropped | PromptEntered

/** A Stop hook wants more work. Send `continueWith` to the model, and finish the turn again afterwards. */
export interface TurnContinues {
  readonly continueWith: string
  readonly text?: undefined
  readonly stop?: undefined
}

export interface TurnEnded extends MayStop {
  /** The answer, or what a mod wants shown beneath it. */
  readonly text: string
  readonly continueWith?: undefined
}

export type TurnOutcome = TurnContinues | TurnEnded

export interface BatchOutcome extends MayStop {
  /** What the model should read with its next request. */
  readonly context: readonly string[]
}

export interface CommandOutcome {
  /** What to show the person. */
  readonly text?: string
  /** What the model should read. */
  readonly context?: readonly string[]
  readonly exitCode?: number
}

export type SkillOutcome =
  | { readonly text: string; readonly context: readonly string[]; readonly deny?: undefined }
  | (Refusal & { readonly deny: string; readonly text?: undefined; readonly context?: undefined })

export type CompactOutcome =
  | { readonly summary: string; readonly context: readonly string[]; readonly skip?: undefined }
  | { readonly skip: string; readonly summary?: undefined; readonly context?: undefined }

/** With neither key, no hook makes worktrees and the host should make its own. */
export type WorktreeOutcome =
  { readonly path?: string; readonly deny?: undefined } | { readonly deny: string; readonly path?: undefined }
