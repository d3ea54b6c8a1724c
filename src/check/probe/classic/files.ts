import { statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { CommandHandler } from '../../../config/types.ts'
import { pathWithin } from '../../../system/paths.ts'
import type { Bench } from '../bench.ts'

/** The user's own folders, which a handler's command may point into. */
export interface Places {
  readonly project: string | undefined
  readonly home: string | undefined
}

const WORD = /(?:"[^"]*"|'[^']*'|[^\s;&|<>()"'])+/g
const FOLDER = /^(?:~|\$\{?(CLAUDE_PLUGIN_ROOT|CLAUDE_PROJECT_DIR|HOME)(?::-[^}]*)?\}?)(?=\/)/
const SCRIPT = /\.(?:sh|bash|zsh|[cm]?[jt]s|py|rb|pl|ps1)$/

/** The scripts that a command names. */
export function scriptsOf(
  { command, args = [], source }: CommandHandler,
  { project, home }: Places,
): string[] {
  const folders: Record<string, string | undefined> = {
    CLAUDE_PLUGIN_ROOT: source.root,
    CLAUDE_PROJECT_DIR: project,
    HOME: home,
  }
  const words = [...(command.match(WORD) ?? []), ...args].map(word => word.replace(/["']/g, ''))
  const paths = words.flatMap(word => {
    const [prefix, name = 'HOME'] = FOLDER.exec(word) ?? []
    const folder = prefix ? folders[name] : (project ?? source.root)
    return folder === undefined ? [] : resolve(folder, prefix ? `.${word.slice(prefix.length)}` : word)
  })
  return [...new Set(paths)].filter(path => isScript(path, source.root))
}

function isScript(path: string, root: string | undefined): boolean {
  try {
    const stats = statSync(path)
    const isOwn = root !== undefined && pathWithin(root, path) !== undefined
    return stats.isFile() && (isOwn || SCRIPT.test(path) || (stats.mode & 0o111) !== 0)
  } catch {
    // Most words are no path at all.
    return false
  }
}

/** Gives the bench the scripts that live in the user's project or HOME, with the folders that hold them. */
export function bringScripts(scripts: readonly string[], places: Places, bench: Bench): void {
  for (const script of scripts) {
    const kind = (['project', 'home'] as const).find(each => places[each] && pathWithin(places[each], script))
    const origin = kind && places[kind]
    if (!kind || !origin) continue
    // Only a folder meant for scripts comes whole. Any other may hold keys, or be vast.
    const path = /^(?:hooks|scripts)$/.test(basename(dirname(script))) ? dirname(script) : script
    bench.copy(path, join(bench[kind], pathWithin(origin, path) ?? ''))
  }
}
