import { dirname } from 'node:path'
import type { Problem } from '../events/problem.ts'
import { listComponents } from './components.ts'
import { Findings, type Parser, Reader } from './files/reader.ts'
import { readHandlers } from './handlers.ts'
import { applySwitches, type SortedHandlers } from './switches.ts'
import type { Configuration, HandlerSource } from './types.ts'

export type Definer = 'skill' | 'agent'

export interface FrontmatterHooks extends SortedHandlers {
  /** The file that defines it. Absent when none does, as with a built-in subagent. */
  readonly file?: string
  readonly problems: readonly Problem[]
}

/** A file that may define the skill or subagent. */
interface Definition {
  readonly file: string
  /** Its name by its path. */
  readonly name: string
  /** What stands before a name in its frontmatter. */
  readonly prefix: string
  readonly source: HandlerSource
}

/** The handlers in the frontmatter of a skill or subagent. A plugin's is named `plugin:name`. */
export async function loadFrontmatterHooks(
  configuration: Configuration,
  kind: Definer,
  name: string,
): Promise<FrontmatterHooks> {
  const definitions = definitionsOf(configuration, kind).filter(({ prefix }) => name.startsWith(prefix))
  if (definitions.length === 0) return { handlers: [], disabled: [], problems: [] }
  const { parseFrontmatter } = await import('./files/frontmatter.ts')
  const definition = definitions.find(candidate => isNamed(candidate, name, parseFrontmatter))
  if (!definition) return { handlers: [], disabled: [], problems: [] }

  const { file, source } = definition
  const findings = new Findings()
  const reader = new Reader(findings, { kind, name: source.plugin?.name ?? name, isRequired: false })
  const root = reader.optional(file, parseFrontmatter)
  if (root) reader.warnOfTypos(root, ['hooks'], 'frontmatter')
  const handlers = readHandlers(root ? [root.at('hooks')] : [], source, reader).map(handler =>
    kind === 'agent' && handler.event === 'Stop' ? { ...handler, event: 'SubagentStop' } : handler,
  )
  return { ...applySwitches(configuration.switches, handlers), file, problems: findings.problems }
}

/** Strongest first: a project's subagent hides the user's, but the user's skill hides a project's. */
function definitionsOf({ folders, plugins }: Configuration, kind: Definer): Definition[] {
  const order = kind === 'agent' ? ['managed', 'project', 'user'] : ['managed', 'user', 'project']
  const places = [
    ...folders
      .toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
      .map(({ path, kind: scope }) => ({ root: path, manifest: {}, prefix: '', source: { scope } })),
    ...plugins.map(plugin => ({
      ...plugin,
      prefix: `${plugin.name}:`,
      source: { plugin, root: plugin.root },
    })),
  ]
  const kinds = kind === 'agent' ? (['agents'] as const) : (['skills', 'commands'] as const)
  return places.flatMap(({ prefix, source, ...place }) =>
    kinds
      .flatMap(part => listComponents(place, part))
      .map(({ file, name }) => {
        const root = kind === 'skill' ? dirname(file) : undefined
        return { file, name: prefix + name, prefix, source: { kind, root, ...source } }
      }),
  )
}

function isNamed(definition: Definition, name: string, parse: Parser): boolean {
  if (definition.name === name) return true
  // What is wrong with the other files is not this one's problem.
  const quiet = new Reader(new Findings(), { kind: definition.source.kind, isRequired: false })
  const written = quiet.optional(definition.file, parse)?.at('name').value
  return typeof written === 'string' && definition.prefix + written === name
}
