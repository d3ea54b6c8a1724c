import type { Handler, Plugin } from '../../config/types.ts'
import { isFields } from '../../events/data.ts'
import { LoadError, type Problem, problem } from '../../events/problem.ts'
import { maskFor, redact } from '../../system/redact.ts'
import type { Target } from '../target.ts'
import { Bench } from './bench.ts'
import { HandlerSubject } from './classic/handler.ts'
import { examine } from './examination.ts'
import { type Benches, Inquiry } from './inquiry.ts'
import { eachOnce, withoutKnown } from './repeats.ts'
import type { Subject } from './subject.ts'

const HOOK_SECONDS = 15
/** A plugin with more hooks than this shares out their time. */
const FULL_SHARES = 6
/** Later hooks may need what these set up. */
const STARTS = ['Setup', 'SessionStart']

export interface ProbeOptions {
  /** One line for each step, as it starts. */
  onProgress(step: string): void
  /** What reading has found, which is not said again. */
  readonly known: readonly Problem[]
  /** The time for one hook's alarming events. */
  readonly seconds?: number | undefined
  /** Aborting it ends the hooks, removes the scratch folders and rejects. */
  readonly signal: AbortSignal
}

/** Fires events at the target's hooks, one plugin at a time, and reports what went wrong. */
export async function probe(target: Target, options: ProbeOptions): Promise<Problem[]> {
  const problems: Problem[] = []
  for (const plugin of [undefined, ...target.plugins]) {
    const handlers = target.handlers.filter(({ source }) => source.plugin?.root === plugin?.root)
    problems.push(...handlers.flatMap(explainUnprobed))
    if (plugin?.module || handlers.some(({ type }) => type === 'command'))
      problems.push(...(await probeOwner(plugin, handlers, target, options)))
  }
  return eachOnce(problems)
}

function explainUnprobed(handler: Handler): Problem[] {
  const message = `This ${handler.type} handler was not probed, since that would call a real server or model.`
  return handler.type === 'command' ? [] : [problem('not-probed', handler, message)]
}

/** Probes one plugin, or with none the hooks of the settings. */
async function probeOwner(
  plugin: Plugin | undefined,
  handlers: readonly Handler[],
  target: Target,
  options: ProbeOptions,
): Promise<Problem[]> {
  const { signal } = options
  const surroundings = {
    project: target.projectDir,
    home: target.env.HOME,
    env: harmlessSettings(target),
    signal,
  }
  const classic = handlers
    .filter(handler => handler.type === 'command')
    .toSorted((a, b) => STARTS.indexOf(b.event) - STARTS.indexOf(a.event))
    .map(handler => new HandlerSubject(handler, surroundings))
  const benches = { plain: new Bench(target.env, false), spaced: new Bench(target.env, true) }
  try {
    const ofHandlers = await examineAll(classic, benches, options)
    return [...ofHandlers, ...(plugin?.module ? await probeMod(plugin, plugin.module, benches, options) : [])]
  } finally {
    benches.plain.remove()
    benches.spaced.remove()
  }
}

async function probeMod(
  plugin: Plugin,
  entry: string,
  benches: Benches,
  options: ProbeOptions,
): Promise<Problem[]> {
  const { ProbedMod } = await import('./mods/mod.ts')
  let mod: InstanceType<typeof ProbedMod> | undefined
  try {
    mod = new ProbedMod(plugin, entry, options.signal)
    await mod.sessionOn(benches.plain)
    return [...(await examineAll(mod.subjects, benches, options)), ...mod.problems]
  } catch (error) {
    if (!(error instanceof LoadError)) throw error
    const isExplained = options.known.some(each => each.severity === 'error' && each.plugin === plugin.name)
    return isExplained ? [] : error.problems.map(each => benches.plain.restore(each))
  } finally {
    await mod?.close()
  }
}

async function examineAll(
  subjects: readonly Subject[],
  benches: Benches,
  options: ProbeOptions,
): Promise<Problem[]> {
  const hookMs = (options.seconds ?? HOOK_SECONDS) * 1000
  const deadline = performance.now() + FULL_SHARES * hookMs
  const problems: Problem[] = []
  for (const [at, subject] of subjects.entries()) {
    const { site, event } = subject
    const share = (deadline - performance.now()) / (subjects.length - at)
    options.onProgress(
      `Probing ${site.plugin}: ${event}, line ${site.line} (${at + 1} of ${subjects.length})`,
    )
    const found = await examine(new Inquiry(subject, benches, Math.min(share, hookMs)))
    problems.push(...withoutKnown(found, options.known, subject))
  }
  return problems
}

function harmlessSettings({ settings }: Target): Record<string, string> {
  const entries = settings.flatMap(layer =>
    isFields(layer.settings.env) ? Object.entries(layer.settings.env) : [],
  )
  const texts = entries.map(([name, value]) => [name, String(value)] as const)
  return Object.fromEntries(
    texts.filter(([name, text]) => !/KEY/i.test(name) && (maskFor(name) ?? redact(text)) === text),
  )
}
