import { dirname } from 'node:path'
import { type ComponentHome, listComponents } from '../config/components.ts'
import { type Findings, Reader } from '../config/files/reader.ts'
import { readText } from '../config/files/text.ts'
import { handlersInFrontmatter } from '../config/frontmatter.ts'
import type { Handler, HandlerSource, Plugin } from '../config/types.ts'

/** A folder with skills and subagents, and whose they are. */
export interface Home extends ComponentHome {
  readonly source: Omit<HandlerSource, 'kind'>
}

const PARTS = [
  ['skill', 'skills'],
  ['skill', 'commands'],
  ['agent', 'agents'],
] as const

/** Spares the YAML parser for the many files that have no hooks. */
const MAY_HAVE_HOOKS = /^\uFEFF?\s*---\s*\n(?:(?!---).*\r?\n)*?["']?hooks?\b/

export function homeOf(plugin: Plugin): Home {
  return { root: plugin.root, manifest: plugin.manifest, source: { plugin, root: plugin.root } }
}

/** The handlers in the frontmatter of every skill and subagent. */
export async function frontmatterHandlers(homes: readonly Home[], findings: Findings): Promise<Handler[]> {
  const handlers: Handler[] = []
  for (const home of homes) {
    for (const [kind, part] of PARTS) {
      const lister = new Reader(findings, { kind, name: home.source.plugin?.name, isRequired: false })
      for (const { file, name } of lister.attempt(home.root, () => listComponents(home, part)) ?? []) {
        if (!MAY_HAVE_HOOKS.test(lister.attempt(file, () => readText(file)) ?? '')) continue
        const { parseFrontmatter } = await import('../config/files/frontmatter.ts')
        const source = { kind, root: kind === 'skill' ? dirname(file) : undefined, ...home.source }
        const reader = lister.named(source.plugin?.name ?? name)
        handlers.push(...handlersInFrontmatter(reader.optional(file, parseFrontmatter), source, reader))
      }
    }
  }
  return handlers
}
