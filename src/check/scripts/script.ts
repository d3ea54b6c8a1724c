import type { Position } from '../../events/problem.ts'
import type { Finding } from '../finding.ts'

export type Language = 'sh' | 'bash' | 'node' | 'python'
export type Stream = 'stdout' | 'stderr'

/** Code that a handler runs: a file, or text in a command line. */
export interface Source {
  readonly language: Language
  readonly text: string
  /** Absent for text in a command line. */
  readonly file?: string
  /** Where an offset in `text` was written. */
  at(offset: number): Position
}

export interface Print {
  readonly stream: Stream
  /** The source of what is printed. */
  readonly text: string
}

export interface Exit {
  readonly at: Position
  /** Absent when it is computed. */
  readonly code: number | undefined
  /** What its own block prints first. */
  readonly prints: readonly Print[]
  /** Its own block calls something else first, which may print. */
  readonly mayPrintMore: boolean
  /** The source of the nearest test that leads here. Empty when there is none. */
  readonly condition: string
  /** It is in a `catch` or an `except`. */
  readonly isAfterError: boolean
}

/** An object that is printed as JSON. It may hold the marks of `literal.ts`. */
export interface Answer {
  readonly at: Position
  readonly value: unknown
  /** Absent when the source does not show where it goes. */
  readonly stream?: Stream | undefined
}

export interface VariableUse {
  readonly at: Position
  readonly name: string
  /** The code may have something else to go on when it is unset. */
  readonly hasFallback: boolean
}

/** A field of the event on stdin. */
export interface InputRead {
  readonly at: Position
  readonly path: readonly string[]
  /** The text that it is compared with. */
  readonly equals?: string | undefined
}

/** What reading a script shows, in any language. */
export interface Script {
  readonly source: Source
  readonly exits: readonly Exit[]
  readonly answers: readonly Answer[]
  /** Plain text that it prints on stdout on every run. */
  readonly banners: readonly Position[]
  readonly variables: readonly VariableUse[]
  readonly reads: readonly InputRead[]
  /** Where it first reads an argument of its own. */
  readonly argumentAt?: Position | undefined
  /** None of its logic is in other files. */
  readonly isWhole: boolean
  /** What is wrong with it at any event. */
  readonly faults: readonly Finding[]
}

export function fileSource(file: string, text: string, language: Language): Source {
  const breaks = [...text.matchAll(/\n/g)].map(({ index }) => index)
  const at = (offset: number): Position => ({ file, line: breaks.findLastIndex(each => each < offset) + 2 })
  return { language, text, file, at }
}

/** The line of a script at a position. Code in a command line counts as one line. */
export function lineAt({ text, file }: Source, { line }: Position): string {
  return file ? (text.split('\n')[line - 1] ?? '') : text
}

/** Whether a script, in any language, seems to read its stdin. */
export function mayReadStdin({ text }: Source): boolean {
  return /stdin|\b(?:cat|jq|read)\b(?![(.])|(?:read|open)\w*\(0\b/i.test(text)
}

export function inlineSource(at: Position, text: string, language: Language): Source {
  return { language, text, at: () => at }
}

/** An error that nothing catches prints its text and exits 1. Only that text shows whether it is meant to refuse. */
export function uncaught(at: Position, text: string): Exit {
  const prints = [{ stream: 'stderr', text } as const]
  return { at, code: 1, prints, mayPrintMore: false, condition: '', isAfterError: false }
}

/** A script of which nothing is known but its faults. */
export function opaqueScript(source: Source, faults: readonly Finding[] = []): Script {
  return { source, exits: [], answers: [], banners: [], variables: [], reads: [], isWhole: false, faults }
}
