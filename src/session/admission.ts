import { isDeepStrictEqual } from 'node:util'
import { hookEntry, serverEntry } from '../config/provides.ts'
import type { Configuration, Handler, Plugin } from '../config/types.ts'
import type { Report } from '../events/problem.ts'
import { type Ruling, rulingProblem } from '../mods/admission.ts'
import type { ModSession } from '../mods/session.ts'
import type { Loaded } from './load.ts'

/** What one session's hooks on `plugin.register` have ruled. No mod can take away the organization's own parts. */
export class Admission {
  readonly #rulings = new Map<string, Ruling>()
  readonly #report: Report
  #plugins: readonly Plugin[] = []

  constructor(report: Report) {
    this.#report = report
  }

  /** A mod is judged as it loads, which is where a ruling that keeps out its module is reported. */
  hear(ruling: Ruling, isLoading = true): void {
    const isNews = !isDeepStrictEqual(ruling, this.#rulings.get(ruling.plugin))
    const isReported = isLoading && (ruling.refuse !== undefined || 'modules' in ruling.removed)
    const found = isNews && !isReported && rulingProblem(ruling)
    this.#rulings.set(ruling.plugin, ruling)
    if (found) this.#report(found)
  }

  /** Has each plugin judged that was not as it now stands, and gives the configuration without what stays out. */
  async apply({ configuration, candidates }: Loaded, mods: ModSession): Promise<Configuration> {
    for (const [at, candidate] of mods.hears('plugin.register') ? candidates.entries() : []) {
      if (isDeepStrictEqual(this.#rulings.get(candidate.name)?.provides, candidate.provides)) continue
      const earlier = candidates.slice(0, at).map(({ name }) => name)
      this.hear((await mods.command('judge', { candidate, earlier })) as Ruling, false)
    }
    this.#plugins = configuration.plugins
    return this.#rulings.size === 0 ? configuration : this.#narrow(configuration)
  }

  /** Why the skill or command `plugin:name` must not be used, if it must not. */
  whyNoSkill(name: string): string | undefined {
    const plugin = this.#plugins.find(each => name.startsWith(`${each.name}:`))
    return this.#whyOut(plugin, 'skills', name) ?? this.#whyOut(plugin, 'commands', name)
  }

  #narrow(configuration: Configuration): Configuration {
    const { plugins, handlers, disabled, mcpServers } = configuration
    const whyOff = (handler: Handler): string | undefined =>
      this.#whyOut(handler.source.plugin, 'hooks', hookEntry(handler))
    const removedServers = plugins.flatMap(plugin =>
      Object.entries(plugin.mcpServers)
        .filter(([name, server]) => this.#whyOut(plugin, 'mcpServers', serverEntry(name, server)))
        .map(([name]) => `plugin:${plugin.name}:${name}`),
    )
    const removedHandlers = handlers.flatMap(handler => {
      const why = whyOff(handler)
      return why ? [{ handler, why }] : []
    })
    return {
      ...configuration,
      plugins: plugins.filter(plugin => this.#rulingOn(plugin)?.refuse === undefined),
      handlers: handlers.filter(handler => !whyOff(handler)),
      disabled: [...disabled, ...removedHandlers],
      mcpServers: Object.fromEntries(
        Object.entries(mcpServers).filter(([name]) => !removedServers.includes(name)),
      ),
    }
  }

  #whyOut(plugin: Plugin | undefined, kind: string, entry: unknown): string | undefined {
    const ruling = plugin && this.#rulingOn(plugin)
    if (ruling?.refuse !== undefined) return 'a hook on plugin.register refused its plugin'
    const isRemoved = ruling?.removed[kind]?.some(each => isDeepStrictEqual(each, entry))
    return isRemoved ? 'a hook on plugin.register removed it' : undefined
  }

  #rulingOn({ name, isProtected }: Plugin): Ruling | undefined {
    return isProtected ? undefined : this.#rulings.get(name)
  }
}
