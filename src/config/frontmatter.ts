import { dirname } from 'node:path'
import type { Problem } from '../events/problem.ts'
import { type Component, type ComponentHome, listComponents } from './components.ts'
import type { Located } from './files/document.ts'
import { Findings, type Parser, Reader } from './files/reader.ts'
import { readHandlers } from './handlers.ts'
import { applySwitches, type SortedHandlers } from './switches.ts'
import type { Configuration, Handler, HandlerSource } from './types.ts'

export type Definer = 'skill' | 'agent'

export interface FrontmatterHooks extends SortedHandlers {
  /** The file that defines it. Absent when none does, as with a built-in subagent. */
  readonly file?: string
  readonly problems: readonly Problem[]
}

/** A file that may define the skill or subagent. */
interface Definition extends Component {
  /** `plugin:` for a plugin's, else empty. */
  readonly prefix: string
  readonly source: HandlerSource
}

/** The handlers in the frontmatter of a skill or subagent. A plugin's is named `plugin:name`. */
export async function loadFrontmatterHooks(
  configuration: Configuration,
  kind: Definer,
  name: string,
): Promise<FrontmatterHooks> {
  const findings = new Findings()
  const reader = new Reader(findings, { kind, name, isRequired: false })
  const definitions = definitionsOf(configuration, kind, name, reader)
  const nothing = { handlers: [], disabled: [], problems: findings.problems }
  if (definitions.length === 0) return nothing
  const { parseFrontmatter } = await import('./files/frontmatter.ts')
  const definition = definitions.find(candidate => namesOf(candidate, parseFrontmatter).includes(name))
  if (!definition) return nothing

  const { file, source } = definition
  const root = reader.optional(file, parseFrontmatter)
  const handlers = handlersInFrontmatter(root, source, reader.named(source.plugin?.name ?? name))
  return { ...applySwitches(configuration.switches, handlers), file, problems: findings.problems }
}

/** A subagent's Stop is heard as SubagentStop. */
export function handlersInFrontmatter(
  root: Located | undefined,
  source: HandlerSource,
  reader: Reader,
): Handler[] {
  if (!root) return []
  reader.warnOfTypos(root, ['hooks'], 'frontmatter')
  return readHandlers([root.at('hooks')], source, reader).map(handler =>
    source.kind === 'agent' && handler.event === 'Stop' ? { ...handler, event: 'SubagentStop' } : handler,
  )
}

/** Strongest first: a project's subagent hides the user's, but the user's skill hides a project's. */
function definitionsOf(
  { folders, plugins }: Configuration,
  kind: Definer,
  name: string,
  reader: Reader,
): Definition[] {
  const order = kind === 'agent' ? ['managed', 'project', 'user'] : ['managed', 'user', 'project']
  const parts = kind === 'agent' ? (['agents'] as const) : (['skills', 'commands'] as const)

  function inHome(home: ComponentHome, prefix: string, owner: Omit<HandlerSource, 'kind'>): Definition[] {
    const components = reader.attempt(home.root, () => parts.flatMap(part => listComponents(home, part)))
    return (components ?? []).map(component => {
      const root = kind === 'skill' ? dirname(component.file) : undefined
      return { ...component, prefix, source: { kind, root, ...owner } }
    })
  }

  return [
    ...folders
      .toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
      .flatMap(folder => inHome({ root: folder.path, manifest: {} }, '', { scope: folder.kind })),
    ...plugins
      .filter(plugin => name.startsWith(`${plugin.name}:`))
      .flatMap(plugin => inHome(plugin, `${plugin.name}:`, { plugin, root: plugin.root })),
  ]
}

/** A skill goes by its folder too; a subagent goes by its file only when its frontmatter has no name. */
function namesOf({ file, name, prefix, source: { kind } }: Definition, parse: Parser): string[] {
  // What is wrong with a file is reported only once it turns out to be the one asked for.
  const quiet = new Reader(new Findings(), { kind, isRequired: false })
  const written = quiet.optional(file, parse)?.at('name').value
  const names = typeof written !== 'string' ? [name] : kind === 'agent' ? [written] : [written, name]
  return names.map(each => prefix + each)
}
