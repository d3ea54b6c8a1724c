import { isFields } from '../../events/data.ts'
import type { Position, ProblemCode } from '../../events/problem.ts'

export type Key = string | number

/** The line where a value starts, and the same for each of its members. */
export interface Lines {
  readonly line: number
  readonly members?: ReadonlyMap<Key, Lines>
}

/** A value that knows where it was written. One that is absent points at its parent's line. */
export class Located implements Position {
  readonly value: unknown
  readonly file: string
  readonly line: number
  readonly #lines: Lines

  constructor(value: unknown, file = '', lines: Lines = { line: 0 }) {
    this.value = value
    this.file = file
    this.line = lines.line
    this.#lines = lines
  }

  get isPresent(): boolean {
    return this.value !== undefined
  }

  at(...path: readonly Key[]): Located {
    return path.reduce<Located>((parent, key) => parent.#member(key), this)
  }

  /** The fields of an object. */
  entries(): [string, Located][] {
    return isFields(this.value) ? Object.keys(this.value).map(key => [key, this.#member(key)]) : []
  }

  /** The elements of an array. Any other value that is present counts as a list of one. */
  items(): Located[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.#member(index))
    return this.isPresent ? [this] : []
  }

  #member(key: Key): Located {
    const { value } = this
    const isHeld = typeof value === 'object' && value !== null && Object.hasOwn(value, key)
    const lines = this.#lines.members?.get(key) ?? { line: this.line }
    return new Located(isHeld ? Reflect.get(value, key) : undefined, this.file, lines)
  }
}

/** Something that loads here, although it is not strict JSON and Claude Code may refuse the file for it. */
export interface Leniency {
  readonly kind: 'byte-order-mark' | 'comment' | 'trailing-comma'
  readonly line: number
}

export interface DuplicateKey {
  readonly key: string
  readonly line: number
  /** The line of the entry that it replaces. */
  readonly lostLine: number
}

/** One parsed file. `root.at('hooks', 'Stop', 0).line` is the line of a path in it. */
export interface Document {
  readonly root: Located
  readonly leniencies: readonly Leniency[]
  readonly duplicates: readonly DuplicateKey[]
}

/** Why a file gives no document. */
export class FileError extends Error {
  readonly code: ProblemCode
  readonly line: number
  readonly fix: string | undefined

  constructor(code: ProblemCode, line: number, message: string, fix?: string) {
    super(message)
    this.code = code
    this.line = line
    this.fix = fix
  }
}
