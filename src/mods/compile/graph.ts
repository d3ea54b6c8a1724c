import { lstatSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, extname } from 'node:path'
import type { ValueSpan } from 'oxc-parser'
import { LIMITS } from '../../events/limits.ts'
import type { Position } from '../../events/problem.ts'
import { pathWithin } from '../../system/paths.ts'
import type { Refusals } from './refusals.ts'
import { findFile, isRelative } from './resolve.ts'
import { compileUnit, LANGUAGES } from './transform.ts'
import type { Unit } from './unit.ts'

export interface SourceFile {
  readonly path: string
  readonly unit: Unit
  /** What each specifier means, in the order of import: a file, or the name of a built-in module. */
  readonly imports: Map<string, SourceFile | string>
}

export function positionOf({ path, unit }: SourceFile, { start }: { readonly start: number }): Position {
  return { file: path, line: unit.lineAt(start) }
}

/** The files of one module, read from its plugin's folder by following imports. */
export class Graph {
  readonly files = new Map<string, SourceFile>()
  readonly root: string
  readonly #builtIns: readonly string[]
  readonly #refusals: Refusals
  /** Folders and links that are known to lead to somewhere in the plugin. */
  readonly #inside = new Set<string>()
  readonly #sources = new Map<string, string>()
  #realRoot: string | undefined
  #bytes = 0

  constructor(root: string, builtIns: readonly string[], refusals: Refusals) {
    this.root = root
    this.#builtIns = builtIns
    this.#refusals = refusals
  }

  /** Whether every file parsed, and every relative import led to a file. */
  get isWhole(): boolean {
    return [...this.files.values()].every(
      ({ unit, imports }) =>
        !unit.faults.length && unit.requests.every(({ value }) => imports.has(value) || !isRelative(value)),
    )
  }

  /** Adds a file and all that it imports. */
  read(path: string): SourceFile | undefined {
    return this.#compile(this.#open(path, { file: path, line: 0 }))
  }

  add(path: string, unit: Unit): SourceFile {
    const file: SourceFile = { path, unit, imports: new Map() }
    this.files.set(path, file)
    for (const { line, message, fix } of unit.faults)
      this.#refusals.add('source-syntax', { file: path, line }, message, fix)
    for (const call of unit.record.dynamicImports) {
      const fix = 'Use an import declaration at the top of the file.'
      this.#refusals.add('import-refused', positionOf(file, call), 'A mod cannot use import().', fix)
    }
    // All are read before any is compiled, so that a module past its limit is refused at once.
    const found = unit.requests.map(request => ({ request, path: this.#find(file, request) }))
    for (const { request, path } of found) {
      const target = this.#builtIns.includes(request.value) ? request.value : this.#compile(path)
      if (target) file.imports.set(request.value, target)
    }
    return file
  }

  /** Adds the file that a path written in `importer` means. */
  follow(importer: SourceFile, request: ValueSpan): SourceFile | undefined {
    return this.#compile(this.#find(importer, request))
  }

  #compile(path: string | undefined): SourceFile | undefined {
    if (path === undefined || this.#bytes > LIMITS.moduleBytes) return undefined
    return this.files.get(path) ?? this.add(path, compileUnit(path, this.#sources.get(path) as string))
  }

  /** Reads the file that a request means, and gives its path. */
  #find(importer: SourceFile, request: ValueSpan): string | undefined {
    const { value: specifier } = request
    if (this.#builtIns.includes(specifier)) return undefined
    const path = isRelative(specifier) ? findFile(importer.path, specifier) : undefined
    // Finding the line decodes a source map, so it waits until there is something to report.
    const blamed = {
      file: importer.path,
      get line() {
        return importer.unit.lineAt(request.start)
      },
    }
    if (path) return this.#open(path, blamed)
    if (isRelative(specifier)) {
      this.#refusals.add('import-not-found', blamed, `There is no file at '${specifier}'.`)
    } else {
      const allowed = this.#builtIns.map(name => `'${name}'`).join(' and ')
      const message = `'${specifier}' cannot be imported: there are only the plugin's own files and ${allowed}.`
      const fix = specifier.startsWith('node:') ? 'Use $.fs, $.process or $.http instead.' : undefined
      this.#refusals.add('import-refused', blamed, message, fix)
    }
    return undefined
  }

  #open(path: string, blamed: Position): string | undefined {
    const source = this.#sources.get(path) ?? this.#readSource(path, blamed)
    if (source === undefined) return undefined
    this.#sources.set(path, source)
    return path
  }

  #readSource(path: string, blamed: Position): string | undefined {
    try {
      const entry = lstatSync(path)
      const stats = entry.isSymbolicLink() ? statSync(path) : entry
      if (!this.#staysInside(entry.isSymbolicLink() ? path : dirname(path))) {
        this.#refusals.add(
          'import-refused',
          blamed,
          `${path} is outside the plugin's folder, or links out of it.`,
        )
      } else if (!stats.isFile() || !LANGUAGES[extname(path)]) {
        const fix = 'Export the data from a .ts or .js file, or read it with $.fs.read.'
        this.#refusals.add('import-refused', blamed, `${path} is not a JavaScript or TypeScript file.`, fix)
      } else if (this.#fits(path, stats.size, blamed)) {
        return readFileSync(path, 'utf8').replace(/^\uFEFF/, '')
      }
    } catch (error) {
      this.#refusals.add('source-unreadable', blamed, `${path} cannot be read: ${(error as Error).message}.`)
    }
    return undefined
  }

  #staysInside(path: string): boolean {
    if (this.#inside.has(path)) return true
    this.#realRoot ??= realpathSync.native(this.root)
    const stays = pathWithin(this.#realRoot, realpathSync.native(path)) !== undefined
    if (stays) this.#inside.add(path)
    return stays
  }

  #fits(path: string, bytes: number, blamed: Position): boolean {
    if (bytes > LIMITS.sourceFileBytes) {
      const message = `${path} has ${bytes} bytes, and the limit for a file is ${LIMITS.sourceFileBytes}.`
      this.#refusals.add('source-too-large', blamed, message)
      return false
    }
    this.#bytes += bytes
    if (this.#bytes <= LIMITS.moduleBytes) return true
    const message = `With ${path} the module passes its limit of ${LIMITS.moduleBytes} bytes.`
    this.#refusals.add('source-too-large', blamed, message)
    return false
  }
}
