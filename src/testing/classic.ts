import { toModResult } from '../classic/index.ts'
import { loadConfiguration } from '../config/load.ts'
import type { Plugin, PluginOptions } from '../config/types.ts'
import { CLASSIC_EVENTS } from '../events/classic/table.ts'
import type { Problem } from '../events/problem.ts'
import { reasonOf } from '../session/classic.ts'
import { HookEngine } from '../session/engine.ts'
import { Scratch } from '../session/rehearsal/scratch.ts'
import type { HookSession } from '../session/session.ts'
import { toolFields, toolUseOf } from '../session/tools/envelope.ts'
import type { ClassicAnswer, ClassicRequest } from './protocol.ts'

/** A plugin's real handlers for the length of one test, in a scratch project and HOME. */
export class RealHandlers {
  readonly #plugin: Plugin
  readonly #onOutput: (text: string) => void
  readonly #scratch = new Scratch(process.env)
  readonly #problems: Problem[] = []
  #engine: HookEngine | undefined
  #opening: Promise<HookSession> | undefined

  constructor(plugin: Plugin, onOutput: (text: string) => void) {
    this.#plugin = plugin
    this.#onOutput = onOutput
  }

  async run({ event, input, options }: ClassicRequest): Promise<ClassicAnswer> {
    this.#opening ??= this.#open(options)
    const session = await this.#opening
    const { cwd, transcript_path, ...own } = event === 'PreToolUse' ? toolFields(toolUseOf(input)) : input
    // The kit's own folder and empty transcript are placeholders. What a test chose is kept.
    const outcome = await session.dispatch(event, {
      ...CLASSIC_EVENTS[event].example(session.cwd),
      ...own,
      ...(cwd !== undefined && cwd !== this.#plugin.root && { cwd }),
      ...(!!transcript_path && { transcript_path }),
    })
    await session.idle()
    const result = toModResult(event, outcome)
    const endsTurn = event === 'PreToolUse' && !outcome.continue
    return { result: endsTurn ? { deny: reasonOf(outcome) } : result, problems: this.#problems.splice(0) }
  }

  async close(): Promise<void> {
    const session = await this.#opening?.catch(() => undefined)
    await session?.release()
    await this.#engine?.close()
    this.#scratch.remove()
  }

  async #open(options: PluginOptions | undefined): Promise<HookSession> {
    const { project: cwd, dataDir, env } = this.#scratch
    const plugins = [{ path: this.#plugin.root, options }]
    // The engine itself loads no plugin, since the mod already runs in the kit.
    const { handlers, mcpServers } = loadConfiguration({ plugins, dataDir, env, projectDir: cwd })
    this.#engine = await HookEngine.create(
      {
        dataDir,
        startAhead: false,
        host: { onNotice: ({ text }) => this.#onOutput(`${text}\n`) },
        onProblem: found => this.#problems.push(found),
      },
      { select: configuration => ({ ...configuration, handlers, mcpServers }) },
    )
    return this.#engine.openSession({ cwd, env }, async () => {})
  }
}
