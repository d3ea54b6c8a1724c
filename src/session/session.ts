import type { Fields } from '../events/data.ts'
import { LoadError, type Problem, problem } from '../events/problem.ts'
import type { Ruling } from '../mods/admission.ts'
import type { Sandbox } from '../mods/host/sandbox.ts'
import type { HookStream } from '../mods/session.ts'
import { RemoteUi } from '../ui/host/ui.ts'
import type { News } from '../ui/live/protocol.ts'
import { compact } from './compaction.ts'
import { Conversation, type Shared } from './conversation.ts'
import { startSubagent, useSkill } from './delegates.ts'
import { dispatch, stream } from './dispatch.ts'
import { beneath } from './flight.ts'
import type { CommandInfo, Notice, ToolInfo } from './host.ts'
import { tell } from './listeners.ts'
import { isRequired, type Loaded, vocabularyOf } from './load.ts'
import { listCommands, listTools, runCommand } from './offers.ts'
import type { SessionOptions } from './options.ts'
import type * as Outcomes from './outcomes.ts'
import { submitPrompt } from './prompts.ts'
import { overridesOf, serve } from './serve.ts'
import { endSession, startHandlers, startMods } from './start-and-end.ts'
import { callTool, executorOf, finishToolBatch } from './tools/call.ts'
import { beginTool } from './tools/held.ts'
import { finishTurn, toTurnEnd } from './turns.ts'
import type * as Api from './types.ts'
import { Workspace } from './workspace.ts'

/** What a session needs of its engine. */
export interface Parent extends Shared {
  readonly sandbox: Sandbox
  /** Reads everything again, and gives it to `use`. Resolves to the errors that prevented either. */
  reread(use: (loaded: Loaded) => Promise<readonly Problem[]>): Promise<readonly Problem[]>
  forget(session: HookSession): void
}

/** The public face of a conversation. */
export class HookSession implements Api.Session {
  context: readonly string[] = []
  initialPrompt: string | undefined
  readonly ui: RemoteUi
  readonly #parent: Parent
  readonly #conversation: Conversation
  readonly #workspace: Workspace
  #ending: Promise<void> | undefined

  constructor(parent: Parent, loaded: Loaded, options: SessionOptions) {
    this.#parent = parent
    this.#conversation = new Conversation(this, parent, loaded, options)
    this.ui = new RemoteUi({
      surface: options.surface,
      command: async (name, args) => this.#live.mods.command(name, args),
      guard: work => tell('onChange', parent.report, work),
    })
    this.#workspace = new Workspace(this.#conversation, () => parent.reread(next => this.adopt(next)))
  }

  get id(): string {
    return this.#conversation.id
  }

  get cwd(): string {
    return this.#conversation.cwd
  }

  get title(): string | undefined {
    return this.#conversation.title
  }

  /** The conversation, for as long as it has not been released. */
  get #live(): Conversation {
    this.#conversation.closing.throwIfAborted()
    return this.#conversation
  }

  /** Loads the mods, and raises no event of the lifecycle. */
  async open(): Promise<void> {
    const conversation = this.#conversation
    const { id: sessionId, cwd, host, report, onRecord, loaded } = conversation
    conversation.mods = await this.#parent.sandbox.openSession({
      mods: loaded.mods,
      cwd,
      serve: arrival => serve(conversation, arrival.event, arrival.input, beneath(arrival)),
      overrides: overridesOf(host),
      ...vocabularyOf(host),
      report,
      surface: conversation.options.surface,
      onNews: (topic, news) => this.#hear(topic, news),
      onSettled: onRecord && (call => onRecord({ sessionId, startedAt: Date.now() - call.ms, ...call })),
    })
    const { loadProblems } = conversation.mods
    // A plugin that a judge kept out has been dealt with as intended.
    const faults = loadProblems.filter(({ code }) => code !== 'plugin-refused' && code !== 'plugin-narrowed')
    const fatal = faults.filter(fault => isRequired(loaded.configuration, fault))
    if (fatal.length > 0) throw new LoadError(fatal)
    for (const each of loadProblems) report(each)
    await conversation.configure(loaded)
  }

  #hear(topic: string, news: unknown): void {
    const conversation = this.#conversation
    if (topic === 'console') conversation.notify({ ...(news as Notice), kind: topic })
    else if (topic === 'ui') this.ui.hear(news as News)
    else if (topic === 'ruling') conversation.admission.hear(news as Ruling)
    // Only now, since an old version that stays in place still needs its tools and programs.
    else if (topic === 'restarted') void conversation.nouns.dropPlugin(String(news))
  }

  async start(): Promise<void> {
    const { context, initialUserMessage } = await startHandlers(this.#live)
    this.context = context
    this.initialPrompt = initialUserMessage
    await Promise.all([this.startMods(), this.#workspace.watch()])
  }

  startMods(): Promise<void> {
    return startMods(this.#live)
  }

  /** Takes on a new reading of the settings, and the new version of each mod named. */
  async adopt(loaded: Loaded, names: readonly string[] = []): Promise<readonly Problem[]> {
    const conversation = this.#conversation
    for (const { name: plugin, program } of conversation.loaded.mods) {
      if (!names.includes(plugin) || loaded.mods.some(({ name }) => name === plugin)) continue
      const message = 'The plugin no longer has a mod, but a session that has the old one keeps running it.'
      conversation.report(problem('mod-still-running', { plugin, file: program.entry, line: 0 }, message))
    }
    try {
      for (const mod of loaded.mods.filter(({ name }) => names.includes(name))) {
        const problems = await conversation.mods.reload(mod)
        if (problems.length > 0) return problems
        const running = conversation.loaded.mods.filter(({ name }) => name !== mod.name)
        conversation.loaded = { ...conversation.loaded, mods: [...running, mod] }
      }
      await conversation.configure(loaded)
      await this.#workspace.watch()
    } catch (error) {
      // A session that ended meanwhile has no use for the new version.
      if (!conversation.closing.aborted) throw error
    }
    return []
  }

  /** Resolves once every background handler has finished. */
  idle(): Promise<void> {
    return this.#conversation.classic.idle()
  }

  /** Lets go of everything, and runs no hook. */
  async release(): Promise<void> {
    this.#ending ??= Promise.resolve()
    await Promise.all([this.#workspace.close(), this.#conversation.close()])
    this.#parent.forget(this)
  }

  end(reason = 'other'): Promise<void> {
    this.#ending ??= endSession(this.#conversation, reason).finally(() => this.release())
    return this.#ending
  }

  async submitPrompt(prompt: string | Api.Prompt): Promise<Outcomes.PromptOutcome> {
    return submitPrompt(this.#live, typeof prompt === 'string' ? { text: prompt } : prompt)
  }

  async callTool<Input extends object, Result>(
    call: Api.ToolCall<Input>,
    run?: Api.RunTool<Input, Result>,
  ): Promise<Outcomes.ToolOutcome<Result>> {
    const executor = executorOf(this.#live, call, run as Api.RunTool | undefined)
    return (await callTool(this.#conversation, call, executor)) as Outcomes.ToolOutcome<Result>
  }

  async beginTool<Input extends object>(
    call: Api.ToolCall<Input>,
  ): Promise<Outcomes.ToolOutcome | Outcomes.HeldTool<Input>> {
    return (await beginTool(this.#live, call)) as Outcomes.ToolOutcome | Outcomes.HeldTool<Input>
  }

  async finishToolBatch({ agentId, signal }: Api.ToolBatch = {}): Promise<Outcomes.BatchOutcome> {
    return finishToolBatch(this.#live, agentId, { signal })
  }

  async finishTurn(end?: string | Api.TurnEnd): Promise<Outcomes.TurnOutcome> {
    return finishTurn(this.#live, this.#conversation.main, toTurnEnd(end))
  }

  readonly dispatch = (async (event: string, input: Fields = {}, options: Api.RaiseOptions = {}) =>
    dispatch(this.#live, event, input, options)) as Api.Session['dispatch']

  stream(event: string, input: Fields, options: Api.RaiseOptions = {}): HookStream {
    return stream(this.#live, event, input, options)
  }

  async listTools(): Promise<readonly ToolInfo[]> {
    return listTools(this.#live)
  }

  async listCommands(): Promise<readonly CommandInfo[]> {
    return listCommands(this.#live)
  }

  async runCommand(
    name: string,
    args = '',
    options: Api.CommandOptions = {},
  ): Promise<Outcomes.CommandOutcome> {
    return runCommand(this.#live, name, args, options)
  }

  async startSubagent(start: Api.SubagentStart): Promise<Api.Subagent> {
    return startSubagent(this.#live, start)
  }

  async useSkill(skill: Api.SkillUse): Promise<Outcomes.SkillOutcome> {
    return useSkill(this.#live, skill)
  }

  async compact(compaction: Api.Compaction, summarize: Api.Summarize): Promise<Outcomes.CompactOutcome> {
    return compact(this.#live, compaction, summarize)
  }

  async changeCwd(cwd: string): Promise<void> {
    this.#conversation.closing.throwIfAborted()
    await this.#workspace.changeCwd(cwd)
  }

  async createWorktree(name: string, { signal }: Api.Abortable = {}): Promise<Outcomes.WorktreeOutcome> {
    this.#conversation.closing.throwIfAborted()
    return this.#workspace.createWorktree(name, { signal })
  }

  takeContext(): readonly string[] {
    return this.#conversation.takeContext()
  }

  async shellPrelude(): Promise<string> {
    return this.#live.classic.shellPrelude()
  }
}
