import { existsSync, readdirSync } from 'node:fs'
import { basename, extname, join, resolve, sep } from 'node:path'
import type { Fields } from '../events/data.ts'
import { isFolder, unlessAbsent } from './files/text.ts'

/** Each kind of component that is a file: its usual folder, and how its name ends. */
const KINDS = {
  skills: { folder: 'skills', extension: '.md' },
  commands: { folder: 'commands', extension: '.md' },
  agents: { folder: 'agents', extension: '.md' },
  outputStyles: { folder: 'output-styles', extension: '.md' },
  themes: { folder: 'themes', extension: '.json' },
  workflows: { folder: 'workflows', extension: '.js' },
}

export type ComponentKind = keyof typeof KINDS

export interface Component {
  /** Folders on the way are part of it: `review:deep`. */
  readonly name: string
  readonly file: string
}

/** A plugin, or a `.claude` folder with an empty manifest. */
export interface ComponentHome {
  readonly root: string
  readonly manifest: Fields
}

/** Paths in the manifest replace the usual folder, except that skills add to it. Throws a FileError. */
export function listComponents({ root, manifest }: ComponentHome, kind: ComponentKind): Component[] {
  const { folder, extension } = KINDS[kind]
  const declared = [manifest[kind]].flat().filter(path => typeof path === 'string')
  const paths = declared.length > 0 && kind !== 'skills' ? declared : [folder, ...declared]
  const places = [...new Set(paths.map(path => resolve(root, path)))]
  return places.flatMap(place => (kind === 'skills' ? skillsAt(place) : filesAt(place, extension)))
}

export function namesIn(folder: string, recursive = false): string[] {
  return unlessAbsent(() => readdirSync(folder, { recursive, encoding: 'utf8' }))?.sort() ?? []
}

function skillsAt(place: string): Component[] {
  return [place, ...namesIn(place).map(name => join(place, name))]
    .map(folder => ({ name: basename(folder), file: join(folder, 'SKILL.md') }))
    .filter(({ file }) => existsSync(file))
}

function filesAt(place: string, extension: string): Component[] {
  if (!isFolder(place)) return existsSync(place) ? [{ name: basename(place, extension), file: place }] : []
  return namesIn(place, true)
    .filter(path => extname(path) === extension)
    .map(path => ({ name: path.slice(0, -extension.length).replaceAll(sep, ':'), file: join(place, path) }))
}
