import { readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { cluesIn } from './clues.ts'

const MOST_FILES = 24
const LARGEST_FILE = 512 * 1024
const LIST = /^\.(?:txt|list|conf|cfg|patterns)$/
const HELPER = /^\.(?:sh|bash|[cm]?[jt]s|py|rb|json|ya?ml|toml|txt|list|conf|cfg|patterns)$/
const NOT_LOGIC = /^(?:hooks|plugin|package|package-lock|settings|settings\.local|tsconfig)\.json$/

/** What a hook's own code shows about the events that it cares for. */
export interface Source {
  readonly files: readonly string[]
  readonly text: string
  readonly clues: readonly string[]
  /** Every identifier in it. */
  readonly words: ReadonlySet<string>
}

/** Reads `inline` code, the `scripts`, and the files near those or near `root` that they name. */
export function readSource(inline: string, scripts: readonly string[], root: string | undefined): Source {
  const texts = new Map(scripts.map(file => [file, readSmall(file)]))
  const folders = new Set([...scripts.map(dirname), ...(root ? [root] : [])])
  const nearby = root ? [...folders].flatMap(folder => helpersIn(folder, 1)) : []
  for (const text of texts.values()) {
    for (const file of nearby) {
      if (texts.size < MOST_FILES && !texts.has(file) && names(text, file)) texts.set(file, readSmall(file))
    }
  }
  const text = [inline, ...texts.values()].join('\n')
  const clues = [['', inline], ...texts].flatMap(([file = '', each = '']) =>
    cluesIn(each, LIST.test(extname(file))),
  )
  return { files: [...texts.keys()], text, clues: [...new Set(clues)], words: new Set(text.match(/\w+/g)) }
}

function names(text: string, file: string): boolean {
  const stem = basename(file, extname(file))
  const imports = [`/${stem}'`, `/${stem}"`, `import ${stem}\n`, ` ${stem} import`, `.${stem} import`]
  return [basename(file), ...imports].some(mention => text.includes(mention))
}

function helpersIn(folder: string, depth: number): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap(entry => {
    const path = join(folder, entry.name)
    if (entry.isFile()) return HELPER.test(extname(path)) && !NOT_LOGIC.test(entry.name) ? [path] : []
    const isSearched = depth > 0 && entry.isDirectory() && !/^(?:\.|node_modules$|tests?$)/.test(entry.name)
    return isSearched ? helpersIn(path, depth - 1) : []
  })
}

function readSmall(file: string): string {
  try {
    return statSync(file).size > LARGEST_FILE ? '' : readFileSync(file, 'utf8')
  } catch {
    // Running the hook will show what an unreadable file does to it.
    return ''
  }
}
