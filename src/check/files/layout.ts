import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readText } from '../../config/files/text.ts'
import { manifestPath } from '../../config/manifest.ts'
import type { Plugin } from '../../config/types.ts'
import { type Findings, found } from '../finding.ts'

const STRAY_HOOKS = [
  'hooks.json',
  '.claude-plugin/hooks.json',
  '.claude-plugin/hooks/hooks.json',
  'hooks/hook.json',
  'hook/hooks.json',
  'hooks/settings.json',
  'settings.json',
]
const MODULES = ['register', 'index'].flatMap(name =>
  ['ts', 'tsx', 'js', 'mjs'].map(suffix => `hooks/${name}.${suffix}`),
)

/** Files in a place where nobody looks for them. `read` are the files that the loader did read. */
export function* checkLayout(
  { root, module }: Plugin,
  hasHandlers: boolean,
  read: ReadonlySet<string>,
): Findings {
  const holding = (paths: readonly string[], content: RegExp): string[] =>
    paths.map(path => join(root, path)).filter(file => !read.has(file) && content.test(textOf(file)))
  if (!existsSync(manifestPath(root))) {
    const fix = 'Move it to .claude-plugin/plugin.json.'
    for (const file of holding(['plugin.json'], /"(?:hooks|userConfig)"/))
      yield found('file-not-read', { file, line: 0 }, 'A manifest is not read from here.', fix)
    for (const file of holding([manifestPath('hooks')], /"name"/)) {
      const message = "With the manifest here, `claude --plugin-dir` runs none of the plugin's hooks."
      yield found('file-not-read', { file, line: 0 }, message, fix)
    }
  }
  if (module) return
  // Beside hooks that do load, such a file is there for another agent.
  for (const file of hasHandlers ? [] : holding(STRAY_HOOKS, /"hooks"\s*:\s*\[|"modules"/)) {
    yield found(
      'file-not-read',
      { file, line: 0 },
      'Hooks are not read from here, so none of these run.',
      'Move the file to hooks/hooks.json.',
    )
  }
  const isNamed = /"modules"/.test(textOf(join(root, 'hooks', 'hooks.json')))
  for (const file of isNamed
    ? []
    : holding(MODULES, /export\s+(?:const|(?:async\s+)?function)\s+register\b/)) {
    const fix = `List it in hooks/hooks.json, as in { "modules": ["./register.ts"] }.`
    yield found(
      'file-not-read',
      { file, line: 0 },
      'No hooks file names this module, so it is never loaded.',
      fix,
    )
  }
}

function textOf(file: string): string {
  try {
    return readText(file) ?? ''
  } catch {
    // What cannot be read is not a stray file of hooks.
    return ''
  }
}
