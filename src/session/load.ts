import { selects } from '../chain/patterns.ts'
import { loadConfiguration } from '../config/load.ts'
import { providesOf } from '../config/provides.ts'
import type { Configuration, LoadOptions, Plugin } from '../config/types.ts'
import { nearMiss } from '../events/near-miss.ts'
import { LoadError, type Problem, problem } from '../events/problem.ts'
import type { Candidate } from '../mods/admission.ts'
import type { Sandbox } from '../mods/host/sandbox.ts'
import type { Mod, Program } from '../mods/program.ts'
import { NOWHERE } from './listeners.ts'
import type { EngineOptions } from './options.ts'
import type { HookInfo } from './types.ts'

/** One reading of everything on disk. */
export interface Loaded {
  readonly configuration: Configuration
  /** In load order. */
  readonly mods: readonly Mod[]
  /** Every plugin in load order, if some mod judges plugins. */
  readonly candidates: readonly Candidate[]
  /** What is wrong with the rest, none of which keeps an engine from starting. */
  readonly problems: readonly Problem[]
}

type FailClosed = EngineOptions['failClosed']

/** What `register` alone can get wrong. Other failures to load depend on a session and its host. */
const REGISTER_FAULTS = [
  'register-failed',
  'invalid-registration',
  'bypass-not-allowed',
  'noun-taken',
  'sandbox-crashed',
]

export function failsClosed(failClosed: FailClosed, plugin: string): boolean {
  return typeof failClosed === 'object' ? failClosed.includes(plugin) : failClosed === true
}

/** Reads, compiles and tries every plugin. Throws a LoadError if one that someone named cannot load. */
export async function load(options: EngineOptions & LoadOptions, sandbox: Sandbox): Promise<Loaded> {
  const configuration = loadConfiguration(options)
  const { plugins } = configuration
  const { programs, failures } = await compile(plugins, sandbox)
  const isJudged = [...programs.values()].some(({ scan }) =>
    scan.hooks.some(({ pattern }) => selects(pattern, 'plugin.register')),
  )
  const candidates = isJudged
    ? plugins.map(plugin => candidateOf(plugin, programs.get(plugin), configuration))
    : []
  const compiled = [...programs].map(([plugin, program]): Mod => {
    const { name, id, root, version, tier } = plugin
    const { provides, unread } = candidates.find(candidate => candidate.name === name) ?? {}
    const isClosed = failsClosed(options.failClosed, name)
    return {
      name,
      id,
      root,
      version,
      tier,
      options: plugin.options,
      failsClosed: isClosed,
      program,
      provides,
      unread,
    }
  })
  const faults = [...failures, ...(await tryOut(compiled, sandbox, options))]
  const problems = [...configuration.problems, ...faults]
  const isFatal = (each: Problem): boolean =>
    (faults.includes(each) && isRequired(configuration, each)) || breaksClosedPlugin(options, plugins, each)
  const fatal = [...unknownNames(options, plugins), ...problems.filter(isFatal)]
  if (fatal.length > 0) throw new LoadError(fatal)

  const mods = compiled.filter(({ name }) => !faults.some(({ plugin }) => plugin === name))
  return { configuration, mods, candidates, problems }
}

function candidateOf(plugin: Plugin, program: Program | undefined, { handlers }: Configuration): Candidate {
  const { name, id, root, version, tier, module: file = root } = plugin
  return { name, id, root, version, tier, file, uses: program?.scan.uses, ...providesOf(plugin, handlers) }
}

export function hooksOf({ mods, configuration }: Loaded): HookInfo[] {
  const ofMods = mods.flatMap(({ name: plugin, program }) =>
    program.scan.hooks.map(
      ({ pattern: event, file, line, component }): HookInfo => ({
        kind: 'mod',
        plugin,
        event,
        file,
        line,
        ...(component && { component }),
      }),
    ),
  )
  const handlers = configuration.handlers.map(
    ({ plugin, event, file, line }): HookInfo => ({
      kind: 'classic',
      plugin,
      event: `classic.${event}`,
      file,
      line,
    }),
  )
  return [...ofMods, ...handlers]
}

/** True when the problem is with a plugin that the caller or the organization named. */
export function isRequired({ plugins }: Configuration, { plugin }: Problem): boolean {
  return !plugins.some(
    ({ name, isDiscovered, isProtected }) => name === plugin && isDiscovered && !isProtected,
  )
}

async function compile(
  plugins: readonly Plugin[],
  sandbox: Sandbox,
): Promise<{ programs: Map<Plugin, Program>; failures: Problem[] }> {
  const programs = new Map<Plugin, Program>()
  const failures: Problem[] = []
  if (!plugins.some(({ module }) => module)) return { programs, failures }
  // The sandbox's process starts while the compiler loads and works.
  sandbox.start()
  const { compileMod } = await import('../mods/compile/index.ts')
  for (const plugin of plugins) {
    const { name, root, module: entry } = plugin
    try {
      if (entry) programs.set(plugin, compileMod({ name, root, entry }))
    } catch (error) {
      if (!(error instanceof LoadError)) throw error
      failures.push(...error.problems)
    }
  }
  return { programs, failures }
}

/** Runs each `register` once, so that a dead guard shows before the first session. It reaches nothing outside. */
async function tryOut(mods: readonly Mod[], sandbox: Sandbox, { host }: EngineOptions): Promise<Problem[]> {
  const trial = await sandbox.openSession({
    mods,
    cwd: process.cwd(),
    serve: () => Promise.reject(new Error('No session has started yet.')),
    overrides: [],
    ...vocabularyOf(host),
    report: () => {},
  })
  await trial.close()
  return trial.loadProblems.filter(({ code }) => REGISTER_FAULTS.includes(code))
}

/** The names that a host adds to those which mods may hook and call. */
export function vocabularyOf({ events = [], nouns = {} }: EngineOptions['host'] = {}): {
  events: readonly string[]
  nouns: Record<string, string[]>
} {
  const methods = Object.entries(nouns).map(([noun, table]) => [noun, Object.keys(table)])
  return { events, nouns: Object.fromEntries(methods) }
}

/** A hook that never loads never fails, so a plugin that `failClosed` names must load without an error. */
function breaksClosedPlugin(
  { failClosed }: EngineOptions,
  plugins: readonly Plugin[],
  { plugin, severity }: Problem,
): boolean {
  const isNamed = typeof failClosed === 'object' && failClosed.includes(plugin)
  return isNamed && severity === 'error' && plugins.some(({ name }) => name === plugin)
}

/** A misspelled name in `failClosed` would leave the guard that it meant failing open. */
function unknownNames({ failClosed }: EngineOptions, plugins: readonly Plugin[]): Problem[] {
  const known = [...plugins.map(({ name }) => name), 'managed', 'flag', 'user', 'project', 'local']
  const names = typeof failClosed === 'object' ? failClosed.filter(name => !known.includes(name)) : []
  return names.map(name => {
    const meant = nearMiss(name, known)
    const message = `\`failClosed\` names "${name}", and no such plugin is loaded.`
    return problem('unknown-plugin', NOWHERE, message, meant && `Did you mean "${meant}"?`)
  })
}
