import { readdirSync } from 'node:fs'
import { isFields } from '../../events/data.ts'
import { nearMiss } from '../../events/near-miss.ts'
import { LoadError, type Position, type Problem, type ProblemCode, problem } from '../../events/problem.ts'
import type { SourceFile } from '../types.ts'
import { type Document, FileError, type Located } from './document.ts'
import { parseJson } from './json.ts'
import { fit, type Shape } from './shape.ts'
import { readText, unlessAbsent } from './text.ts'

/** All that one load has met. */
export class Findings {
  readonly problems: Problem[] = []
  readonly files = new Map<string, SourceFile>()
  documents: Document[] = []
  hasFailed = false

  /** Keeps a file that was read out of `files` and `documents`. */
  forget(file: string): void {
    this.files.delete(file)
    this.documents = this.documents.filter(({ root }) => root.file !== file)
  }

  toError(): LoadError {
    return new LoadError(this.problems.filter(({ severity }) => severity !== 'note'))
  }
}

export interface Owner {
  readonly kind: SourceFile['kind']
  /** Whom problems name. Default: the kind. */
  readonly name?: string
  /** What cannot load fails the whole load, and is not merely reported. */
  readonly isRequired: boolean
}

export type Parser = (text: string, file: string) => Document

/** Reads one owner's files, and writes down whatever is wrong with them. */
export class Reader {
  readonly name: string
  readonly #findings: Findings
  readonly #owner: Owner

  constructor(findings: Findings, owner: Owner) {
    this.name = owner.name ?? owner.kind
    this.#findings = findings
    this.#owner = owner
  }

  named(name: string): Reader {
    return new Reader(this.#findings, { ...this.#owner, name })
  }

  report(code: ProblemCode, { file, line }: Position, message: string, fix?: string): void {
    this.#findings.problems.push(problem(code, { plugin: this.name, file, line }, message, fix))
  }

  /** Reports something that keeps the owner from loading as it was meant to. */
  fail(code: ProblemCode, at: Position, message: string, fix?: string): void {
    this.report(code, at, message, fix)
    this.#findings.hasFailed ||= this.#owner.isRequired
  }

  /** The object in a file. Undefined if the file is absent, or unusable and reported. */
  optional(file: string, parse: Parser = parseJson): Located | undefined {
    return this.#open(file, parse, () => {})
  }

  /** The object in a file that must exist. `namedAt` is what asked for it. */
  required(file: string, namedAt: Position = { file, line: 0 }): Located | undefined {
    return this.#open(file, parseJson, () => {
      const subject = namedAt.file === file ? 'The file' : `The file ${file}`
      this.fail('file-missing', namedAt, `${subject} does not exist.`)
    })
  }

  /** The names in a folder, sorted, without hidden ones. */
  list(folder: string): string[] {
    const names = this.attempt(folder, () => unlessAbsent(() => readdirSync(folder))) ?? []
    return names.filter(name => !name.startsWith('.')).sort()
  }

  /** The value, if it is present and fits. One that does not fit is a failure. */
  take<Value>(shape: Shape<Value>, located: Located, code: ProblemCode, subject: string): Value | undefined {
    if (!located.isPresent) return undefined
    const { value, mismatches } = fit(shape, located, subject)
    for (const { at, message } of mismatches) this.fail(code, at, message)
    return value
  }

  /** Warns of each field of `object` that is not `known`. */
  warnOfUnknown(object: Located, known: readonly string[], subject: string): void {
    for (const [key, field] of object.entries()) {
      if (known.includes(key) || isRemark(key)) continue
      this.#warnOfField(key, field, nearMiss(key, known), subject)
    }
  }

  /** For objects that also hold what only Claude Code reads: warns only of near misses of `known`. */
  warnOfTypos(object: Located, known: readonly string[], subject: string): void {
    for (const [key, field] of object.entries()) {
      const meant = known.includes(key) ? undefined : nearMiss(key, known)
      if (meant) this.#warnOfField(key, field, meant, subject)
    }
  }

  /** Runs `read`. A FileError becomes a failure at `file`. */
  attempt<Result>(file: string, read: () => Result): Result | undefined {
    try {
      return read()
    } catch (error) {
      if (!(error instanceof FileError)) throw error
      this.fail(error.code, { file, line: error.line }, error.message, error.fix)
      return undefined
    }
  }

  #warnOfField(key: string, at: Position, meant: string | undefined, subject: string): void {
    const message = `${JSON.stringify(key)} is not a field of ${subject}, so it has no effect.`
    this.report('unknown-field', at, message, meant && `Write "${meant}".`)
  }

  #open(file: string, parse: Parser, onAbsent: () => void): Located | undefined {
    this.#findings.files.set(file, { file, kind: this.#owner.kind })
    return this.attempt(file, () => {
      const text = readText(file)
      if (text === undefined) {
        onAbsent()
        return undefined
      }
      this.#checkEncoding(text, file)
      return this.#accept(parse(text, file))
    })
  }

  #checkEncoding(text: string, file: string): void {
    if (text.includes('\0')) {
      const message = 'The file holds zero bytes, as UTF-16 without a byte-order mark does.'
      throw new FileError('file-syntax', 0, message, 'Save the file as UTF-8.')
    }
    const offset = text.indexOf('\uFFFD')
    if (offset < 0) return
    const line = text.slice(0, offset).split('\n').length
    this.report('file-encoding', { file, line }, 'A character here is not UTF-8, so it is misread.')
  }

  #accept(document: Document): Located {
    const { root, duplicates } = document
    if (!isFields(root.value)) {
      const fix = 'Make the top level an object of keys and values.'
      throw new FileError('file-syntax', root.line, 'The top level is not an object.', fix)
    }
    this.#findings.documents.push(document)
    for (const { key, line, lostLine } of duplicates) {
      if (isRemark(key)) continue
      const message = `${JSON.stringify(key)} is written twice, so the one on line ${lostLine} is ignored.`
      this.report('duplicate-key', { file: root.file, line }, message)
    }
    return root
  }
}

/** Keys that people use for notes, since JSON has no comments. */
export function isRemark(key: string): boolean {
  return /^([$_#]|\/\/|(comment|description|id|name)$)/.test(key)
}
