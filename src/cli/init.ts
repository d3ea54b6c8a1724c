import { lstatSync, mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { messageOf } from '../events/data.ts'
import { RESERVED_NAMES } from '../events/origin.ts'
import { classicStarter, modStarter } from './init/starters.ts'
import { plain } from './terminal/plain.ts'

export interface InitFlags {
  readonly classic?: boolean
}

const NEXT_STEPS = `
In that folder:
  hookchain test                     runs its tests
  hookchain check --probe            finds what would make it fail silently
  npm install --save-dev hookchain   gives your editor the types
  claude --plugin-dir .              tries it in Claude Code`

/** `hookchain init`. Returns the exit code. */
export function init(folder: string, { classic }: InitFlags): number {
  const dir = resolve(folder)
  const name = nameFor(dir)
  const files = classic ? classicStarter(name) : modStarter(name)
  const paths = Object.keys(files).sort()
  try {
    // Half a starter beside someone's own files would work as neither.
    const taken = paths.filter(path => lstatSync(join(dir, path), { throwIfNoEntry: false }))
    if (taken.length > 0)
      throw new Error(`${dir} already has ${taken.join(', ')}, so nothing was written. Name a new folder.`)
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true })
      writeFileSync(join(dir, path), text, { flag: 'wx' })
    }
  } catch (error) {
    process.stderr.write(`hookchain init: ${plain(messageOf(error))}\n`)
    return 1
  }
  console.log(plain([`Created ${name} in ${dir}:`, ...paths.map(path => `  ${path}`), NEXT_STEPS].join('\n')))
  return 0
}

/** The folder's name in kebab case, unless a plugin cannot be called that. */
function nameFor(dir: string): string {
  const words =
    basename(dir)
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  const name = words.filter(word => word !== 'claude' && word !== 'anthropic').join('-')
  return name && !RESERVED_NAMES.includes(name) ? name : 'my-hooks'
}
