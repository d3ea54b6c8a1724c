import type { ClassicOutcome } from '../classic/index.ts'
import type { ClassicEvent } from '../events/classic/table.ts'
import type { Fields } from '../events/data.ts'
import type { PluginTier } from '../events/origin.ts'
import type { Problem } from '../events/problem.ts'
import type { Step } from '../events/record.ts'
import type { EventName, InputOf, ResultOf } from '../events/types/index.ts'
import type { Usage } from '../events/types/records.ts'
import type { HookStream } from '../mods/session.ts'
import type { Ui } from '../ui/host/types.ts'
import type { Answer, Ask, CommandInfo, ToolInfo } from './host.ts'
import type { SessionOptions } from './options.ts'
import type {
  BatchOutcome,
  CommandOutcome,
  CompactOutcome,
  HeldTool,
  PromptOutcome,
  SkillOutcome,
  ToolOutcome,
  TurnOutcome,
  WorktreeOutcome,
} from './outcomes.ts'

export interface Abortable {
  /** Aborting it stops the hooks and rejects the call with the signal's reason. */
  readonly signal?: AbortSignal | undefined
}

export interface ToolCall<Input = Fields> extends Abortable {
  /** The name that hooks match, such as `Bash`. */
  readonly tool: string
  readonly input: Input
  /** Default: a new id. */
  readonly id?: string | undefined
  /** The subagent that makes the call. */
  readonly agentId?: string | undefined
  /** Replaces `host.ask` for this call. */
  readonly ask?: Ask | undefined
}

/** Runs the tool. `signal` aborts when the caller's does, or when a hook no longer wants the result. */
export type RunTool<Input = Fields, Result = unknown> = (
  input: Input,
  context: { readonly signal: AbortSignal },
) => Result | PromiseLike<Result>

export interface ToolBatch extends Abortable {
  /** The subagent that made the calls. */
  readonly agentId?: string | undefined
}

export interface Prompt extends Abortable {
  readonly text: string
  readonly attachments?: readonly { readonly type: 'image' | 'audio' | 'document' }[] | undefined
}

export interface TurnEnd extends Abortable {
  /** The model's last message. */
  readonly answer?: string | undefined
  /** Why the turn ends. Only `answer`, the default, can be sent back by a Stop hook. */
  readonly reason?: 'answer' | 'aborted' | 'error' | undefined
  /** With the reason `error`, its kind as StopFailure names it, such as `rate_limit`. */
  readonly error?: string | undefined
  /** The turn's tokens, which mods read at `turn.complete`. */
  readonly usage?: Usage | undefined
}

export interface SubagentStart extends Abortable {
  /** The kind of agent, which matchers test. If a discovered folder defines it, its own hooks hold while it runs. */
  readonly type: string
  /** Default: a new id. */
  readonly id?: string | undefined
  readonly prompt?: string | undefined
}

export interface Subagent {
  /** Pass it as the `agentId` of the subagent's tool calls. */
  readonly id: string
  /** What the start hooks gave the subagent's model. */
  readonly context: readonly string[]
  finish(end?: string | TurnEnd): Promise<TurnOutcome>
}

export interface SkillUse extends Abortable {
  /** `name`, or `plugin:name`. If a loaded plugin or folder defines it, its own hooks hold from now on. */
  readonly name: string
  /** What the skill would give the model. */
  readonly text: string
  readonly frontmatter?: Fields | undefined
  /** When a person typed it as a command, what followed the name. UserPromptExpansion may then refuse it. */
  readonly args?: string | undefined
}

export interface Compaction extends Abortable {
  /** Default: `auto`. */
  readonly trigger?: 'manual' | 'auto' | undefined
  readonly instructions?: string | undefined
}

/** Writes the summary of a conversation, following the instructions as the hooks left them. */
export type Summarize = (instructions: string) => string | PromiseLike<string>

export interface CommandOptions extends Abortable {
  /** What the command is told of the screen. Default: 80 columns, and not fullscreen. */
  readonly presentation?: { readonly isFullscreen: boolean; readonly columns: number } | undefined
}

export interface RaiseOptions extends Abortable {
  /**
   * The bottom of the chain, which answers as a hook would. Default: what answers a mod that raises the event.
   * A classic event takes none, since its handlers are its bottom.
   */
  readonly core?: Answer | undefined
}

/** One conversation, with its own instance of every mod. */
export interface Session {
  readonly id: string
  readonly cwd: string
  /** What the start hooks gave the model. */
  readonly context: readonly string[]
  /** The latest `sessionTitle` that a hook gave. */
  readonly title: string | undefined
  /** The `initialUserMessage` that a SessionStart hook gave, for the host to submit. */
  readonly initialPrompt: string | undefined
  /** What the mods draw, in a session that was started with a `surface`. */
  readonly ui: Ui

  /** Passes a prompt through the hooks and starts a turn. */
  submitPrompt(prompt: string | Prompt): Promise<PromptOutcome>
  /** Passes a call through the hooks, with `run` at the bottom. A tool that a mod serves needs no `run`. */
  callTool<Input extends object, Result>(
    call: ToolCall<Input>,
    run?: RunTool<Input, Result>,
  ): Promise<ToolOutcome<Result>>
  /** `callTool` in two halves. Test the answer with `'finish' in answer`. */
  beginTool<Input extends object>(call: ToolCall<Input>): Promise<ToolOutcome | HeldTool<Input>>
  /** Says that every tool call of one model reply has its outcome. */
  finishToolBatch(batch?: ToolBatch): Promise<BatchOutcome>
  /** Says that the model has stopped. */
  finishTurn(end?: string | TurnEnd): Promise<TurnOutcome>
  /** Runs the end hooks and releases all that the session holds. Safe to repeat. */
  end(reason?: 'clear' | 'resume' | 'logout' | 'prompt_input_exit' | 'other'): Promise<void>

  /** Raises a classic event by its bare name, with its own fields of stdin. Resolves to all that the hooks said. */
  dispatch(event: ClassicEvent, input?: Fields, options?: Abortable): Promise<ClassicOutcome>
  /** Raises any one event, `classic.*` included, and resolves to its result. */
  dispatch<Event extends EventName>(
    event: Event,
    input?: Partial<InputOf<Event>>,
    options?: RaiseOptions,
  ): Promise<ResultOf<Event>>
  dispatch(event: string, input?: Fields, options?: RaiseOptions): Promise<Fields>
  /** Raises an event that streams, such as `turn.step`. */
  stream(event: string, input: Fields, options?: RaiseOptions): HookStream

  /** The tools to offer the model: `host.tools` and those that mods add, less those that mods remove. */
  listTools(): Promise<readonly ToolInfo[]>
  /** The slash commands that mods registered. */
  listCommands(): Promise<readonly CommandInfo[]>
  runCommand(name: string, args?: string, options?: CommandOptions): Promise<CommandOutcome>

  startSubagent(start: SubagentStart): Promise<Subagent>
  /** Passes a skill's text through the hooks and turns its own hooks on. */
  useSkill(skill: SkillUse): Promise<SkillOutcome>
  /** Runs the hooks around a compaction. */
  compact(compaction: Compaction, summarize: Summarize): Promise<CompactOutcome>
  changeCwd(cwd: string): Promise<void>
  createWorktree(name: string, options?: Abortable): Promise<WorktreeOutcome>

  /** Takes what background hooks have left for the model. Otherwise it joins the next outcome's `context`. */
  takeContext(): readonly string[]
  /** The shell lines that hooks wrote to `CLAUDE_ENV_FILE`, to run before each of the agent's shell commands. */
  shellPrelude(): Promise<string>
}

export interface PluginInfo {
  readonly name: string
  readonly root: string
  readonly version?: string | undefined
  readonly tier: PluginTier
}

/** A mod's `on` call, or a classic handler. */
export interface HookInfo extends Pick<Step, 'kind' | 'plugin' | 'file' | 'line'> {
  /** The event, or the pattern that a mod gave. A classic handler's starts with `classic.`. */
  readonly event: string
  /** The one `component` that a mod's matcher spells out, if it does. */
  readonly component?: string
}

/** What was loaded and compiled. One engine serves any number of sessions. */
export interface Engine {
  /** In load order. */
  readonly plugins: readonly PluginInfo[]
  /** Every hook that is switched on, but for those of skills and subagents. */
  readonly hooks: readonly HookInfo[]
  startSession(options: SessionOptions): Promise<Session>
  /**
   * Reads the files again, and swaps all classic handlers and the mod of `plugin` into every session.
   * Calls in flight finish on the old version.
   * Resolves to the errors that kept the old version in place, so to none on success.
   */
  reload(plugin?: string): Promise<readonly Problem[]>
  /** Passes on a problem that an adapter found, as the engine does its own. */
  report(problem: Problem): void
  /** Ends every session and stops the sandbox. Safe to repeat. */
  close(): Promise<void>
}
