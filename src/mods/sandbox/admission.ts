import { relative } from 'node:path'
import type { Routine } from '../../chain/future.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { type Problem, problem } from '../../events/problem.ts'
import type { Notes } from '../session.ts'
import type { LoadableMod } from './instance.ts'
import type { World } from './world.ts'

const KINDS_PROVIDED = [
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

/** Lets the plugins that are in judge a mod, before any of its code runs. Gives the refusal, if there is one. */
export function* admit(world: World, mod: LoadableMod): Routine<Problem | undefined> {
  const hooks = world.hooksOn('plugin.register').filter(hook => hook.link.name !== mod.name)
  if (hooks.length === 0) return undefined

  let isKept = true
  const bottom = ({ provides }: Fields): Fields => {
    isKept = isFields(provides) && Array.isArray(provides.modules) && provides.modules.length > 0
    return { allow: true }
  }
  const notes: Notes = { steps: [], problems: [] }
  const { refuse } = (yield* world.raise('plugin.register', describe(mod), {
    hooks,
    bottom,
    notes,
  })) as Fields
  if (refuse === undefined && isKept) return undefined

  const judge = notes.steps.find(({ outcome }) => outcome !== 'passed' && outcome !== 'unmatched')?.plugin
  const message = refuse === undefined ? `${judge} removed its module.` : `${judge} refused it: ${refuse}`
  return problem('plugin-refused', { plugin: mod.name, file: mod.program.entry, line: 0 }, message)
}

function describe({ name, tier, root, version, id, program, provides }: LoadableMod): Fields {
  const modules = [{ path: relative(root, program.entry) }]
  return {
    name,
    tier,
    root,
    ...(version !== undefined && { version }),
    provenance: id,
    uses: program.scan.uses,
    provides: { ...Object.fromEntries(KINDS_PROVIDED.map(kind => [kind, []])), ...provides, modules },
    unread: [],
    hosts: hostsOf(program.scan.uses, modules),
  }
}

function hostsOf({ hosts }: Fields, modules: readonly { path: string }[]): Fields {
  const { named = [], unread = [] } = (hosts ?? {}) as { named?: string[]; unread?: string[] }
  const sources = modules.map(({ path }) => ({ type: 'module', path }))
  return {
    named: named.map(host => ({ host, sources })),
    unread:
      unread.length > 0 ? modules.map(({ path }) => ({ kind: 'modules', name: path, reason: 'url' })) : [],
  }
}
