import { manifestPath } from '../config/manifest.ts'
import type { Plugin } from '../config/types.ts'
import { type Position, type Problem, problem } from '../events/problem.ts'
import type { HostName } from '../hosts/declared.ts'
import { pathWithin } from '../system/paths.ts'
import type { HandlerReading } from './classic/index.ts'
import { checkLayout } from './files/layout.ts'
import { checkDocument, checkManifest } from './files/portability.ts'
import type { Finding, Findings } from './finding.ts'
import { type Inventory, inventoryOf } from './inventory.ts'
import type { ModReading } from './mods/index.ts'
import type { Target } from './target.ts'

export interface ReadProblem extends Problem {
  /** The classic handler that it is about, which may be in another file than the fault. */
  readonly handler?: Position
}

export interface Reading {
  readonly problems: readonly ReadProblem[]
  readonly inventory: readonly Inventory[]
}

/** Finds what can be found without running any of the target's code. Each parser loads only if it is needed. */
export async function readTarget(target: Target, host?: HostName): Promise<Reading> {
  const handlers =
    target.handlers.length > 0 ? await (await import('./classic/index.ts')).readHandlers(target) : []
  const mods = new Map<string, ModReading>()
  for (const plugin of target.plugins) {
    if (plugin.module) mods.set(plugin.name, (await import('./mods/index.ts')).readMod(plugin, plugin.module))
  }
  const owners = new Set([...mods.keys(), ...target.handlers.map(({ plugin }) => plugin)])
  return {
    problems: [
      ...target.problems,
      ...fileProblems(target),
      ...handlers.flatMap(handlerProblems),
      ...[...mods.values()].flatMap(({ problems }) => problems),
      ...(host ? await hostProblems(host, target, mods) : []),
    ],
    inventory: [...owners].map(name =>
      inventoryOf(
        name,
        handlers.filter(({ handler }) => handler.plugin === name),
        mods.get(name),
      ),
    ),
  }
}

async function hostProblems(
  host: HostName,
  { handlers }: Target,
  mods: Map<string, ModReading>,
): Promise<Problem[]> {
  const { unraisedHooks } = await import('../hosts/unraised.ts')
  const hooks = [...mods].flatMap(([plugin, { scan }]) =>
    (scan?.hooks ?? []).map(({ pattern: event, file, line }) => ({ plugin, file, line, event })),
  )
  return unraisedHooks(host, hooks, handlers)
}

function toProblem({ code, at: { file, line }, message, fix }: Finding, plugin: string): Problem {
  return problem(code, { plugin, file, line }, message, fix)
}

function handlerProblems({ handler: { plugin, file, line }, findings }: HandlerReading): ReadProblem[] {
  return findings.map(finding => ({ ...toProblem(finding, plugin), handler: { file, line } }))
}

function fileProblems(target: Target): Problem[] {
  const ownerOf = (file: string): string =>
    target.plugins.findLast(({ root }) => pathWithin(root, file) !== undefined)?.name ?? 'settings'
  return [
    ...target.documents.flatMap(document =>
      [...checkDocument(document)].map(each => toProblem(each, ownerOf(each.at.file))),
    ),
    ...target.plugins.flatMap(plugin =>
      [...pluginFindings(plugin, target)].map(each => toProblem(each, plugin.name)),
    ),
  ]
}

function* pluginFindings(plugin: Plugin, { documents, handlers }: Target): Findings {
  const manifest = documents.find(({ root }) => root.file === manifestPath(plugin.root))
  if (manifest) yield* checkManifest(manifest.root, plugin.root)
  const hasHandlers = handlers.some(({ source }) => source.plugin === plugin)
  yield* checkLayout(plugin, hasHandlers, new Set(documents.map(({ root }) => root.file)))
}
