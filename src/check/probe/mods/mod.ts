import type { Plugin } from '../../../config/types.ts'
import { type Problem, problem } from '../../../events/problem.ts'
import { positionOf } from '../../../mods/compile/graph.ts'
import { analyzeMod } from '../../../mods/compile/index.ts'
import type { Bench } from '../bench.ts'
import type { Subject } from '../subject.ts'
import { cluesIn } from '../trials/clues.ts'
import { readSource } from '../trials/source.ts'
import { excused, HookSubject } from './hook.ts'
import { readMatcher } from './matcher.ts'
import { eventsFor, seriesFor } from './plan.ts'
import { ModSession } from './session.ts'

/** One plugin's mod: a subject for each hook, and the sessions that they share. */
export class ProbedMod {
  readonly subjects: Subject[] = []
  /** What is no one trial's doing. */
  readonly problems: Problem[] = []
  readonly #plugin: Plugin
  readonly #signal: AbortSignal
  readonly #sessions = new Map<Bench, ModSession>()

  /** Throws a `LoadError` if the module does not compile. */
  constructor(plugin: Plugin, entry: string, signal: AbortSignal) {
    this.#plugin = plugin
    this.#signal = signal
    const { registrations, files } = analyzeMod({ ...plugin, entry })
    const whole = readSource(
      '',
      files.map(({ path }) => path),
      plugin.root,
    )
    const sessionOn = (bench: Bench): Promise<ModSession> => this.sessionOn(bench)
    for (const { file, call, pattern, matcher } of registrations) {
      const site = { plugin: plugin.name, ...positionOf(file, call) }
      const own = cluesIn(file.unit.text.slice(call.arguments[0]?.end, call.end), false)
      const source = { ...whole, clues: [...new Set([...own, ...whole.clues])] }
      const events = eventsFor(pattern)
      for (const event of events) {
        const series = seriesFor(event, readMatcher(matcher), source)
        this.subjects.push(new HookSubject({ site, event, source, series, sessionOn }))
      }
      if (events.length === 0 && !/^(?:engine\.create|plugin\.register)$/.test(pattern))
        this.problems.push(problem('not-probed', site, `Probing does not raise ${pattern}.`))
    }
  }

  /** Rejects with a `LoadError` if the mod does not load. */
  async sessionOn(bench: Bench): Promise<ModSession> {
    const known = this.#sessions.get(bench)
    if (known) return known
    const session = new ModSession(this.#signal)
    this.#sessions.set(bench, session)
    const problems = await session.start(this.#plugin, bench)
    this.problems.push(...problems.map(each => excused(bench.restore(each))))
    return session
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map(session => session.close()))
  }
}
