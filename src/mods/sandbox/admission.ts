import { relative } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { Cancel } from '../../chain/cancel.ts'
import { Descent } from '../../chain/dispatch.ts'
import type { Routine } from '../../chain/future.ts'
import type { Hook } from '../../chain/hook.ts'
import type { Call, Visit } from '../../chain/visit.ts'
import { type Fields, isFields } from '../../events/data.ts'
import type { Problem } from '../../events/problem.ts'
import { type Candidate, type Parts, type Ruling, rulingProblem } from '../admission.ts'
import type { LoadableMod } from './instance.ts'
import type { World } from './world.ts'

const EVENT = 'plugin.register'

/** The organization's plugins come first, so that they can judge the rest. */
export const ADMISSION_ORDER = ['prepend', 'append', 'builtin', 'user']

const KINDS_PROVIDED = [
  'modules',
  'hooks',
  'mcpServers',
  'lspServers',
  'monitors',
  'skills',
  'commands',
  'agents',
  'outputStyles',
  'themes',
  'workflows',
  'bin',
]

/** Lets the plugins that are in judge a mod, before any of its code runs. Gives the problem if it stays out. */
export function* admit(world: World, mod: LoadableMod): Routine<Problem | undefined> {
  const hooks = world.hooksOn(EVENT).filter(hook => hook.link.name !== mod.name)
  if (hooks.length === 0) return undefined
  const { entry, scan } = mod.program
  const provides = { modules: [{ path: relative(mod.root, entry) }], ...mod.provides }
  const ruling = yield* rule(world, hooks, { ...mod, provides, file: entry, uses: scan.uses })
  world.outside.announce('ruling', ruling)
  return ruling.refuse !== undefined || 'modules' in ruling.removed ? rulingProblem(ruling) : undefined
}

/** Judges a plugin as if it were loading now, after the plugins named `earlier`. */
export function judge(world: World, candidate: Candidate, earlier: readonly string[]): Routine<Ruling> {
  const isAhead = ({ link: { name, tier } }: Hook): boolean =>
    tier === candidate.tier
      ? earlier.includes(name)
      : ADMISSION_ORDER.indexOf(tier) < ADMISSION_ORDER.indexOf(candidate.tier)
  return rule(world, world.hooksOn(EVENT).filter(isAhead), candidate)
}

function* rule(world: World, hooks: readonly Hook[], candidate: Candidate): Routine<Ruling> {
  const { name: plugin, file, provides } = candidate
  const e = describe(candidate)
  const dispatch = world.dispatchOf(EVENT, e, { hooks, bottom: () => ({ allow: true }) })
  const descent = new Descent(dispatch, new Cancel(), undefined)
  const { refuse } = (yield* descent.run(0, e)) as { refuse?: string }

  // What one `next` left out stays out, whatever a hook beneath it or a later `next` puts back.
  const visits = visitsOf(descent)
  const calls = visits.flatMap(visit => visit.calls)
  const removed = missingFrom(calls, provides)
  const objector =
    refuse === undefined
      ? visits.find(visit => Object.keys(missingFrom(visit.calls, provides)).length > 0)
      : visits.findLast(({ result: { value } }) => isFields(value) && value.refuse === refuse)
  return { plugin, file, provides, judge: objector?.hook.link.name, refuse, removed }
}

/** Outermost first. */
function visitsOf({ visit }: Descent): Visit[] {
  return visit ? [visit, ...visit.calls.flatMap(({ descent }) => (descent ? visitsOf(descent) : []))] : []
}

function missingFrom(calls: readonly Call[], provides: Parts = {}): Parts {
  const isKept = (kind: string, part: unknown): boolean =>
    calls.every(({ input }) => {
      const kept = isFields(input.provides) && input.provides[kind]
      return Array.isArray(kept) && kept.some(each => isDeepStrictEqual(each, part))
    })
  const lists = Object.entries(provides).map(
    ([kind, parts]) => [kind, parts.filter(part => !isKept(kind, part))] as const,
  )
  return Object.fromEntries(lists.filter(([, parts]) => parts.length > 0))
}

function describe({ name, tier, root, version, id, uses, provides, unread = [] }: Candidate): Fields {
  return {
    name,
    tier,
    root,
    ...(version !== undefined && { version }),
    provenance: id,
    uses: uses ?? { events: [], calls: [] },
    provides: { ...Object.fromEntries(KINDS_PROVIDED.map(kind => [kind, []])), ...provides },
    unread,
    hosts: hostsOf(uses ?? {}, (provides?.modules ?? []) as readonly { path: string }[]),
  }
}

function hostsOf({ hosts }: Fields, modules: readonly { path: string }[]): Fields {
  const { named = [], unread = [] } = (hosts ?? {}) as { named?: string[]; unread?: string[] }
  const sources = modules.map(({ path }) => ({ type: 'module', path }))
  return {
    declared: { plugin: false, servers: [] },
    named: named.map(host => ({ host, sources })),
    unread:
      unread.length > 0 ? modules.map(({ path }) => ({ kind: 'modules', name: path, reason: 'url' })) : [],
  }
}
