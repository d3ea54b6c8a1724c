// Reads and writes the patches of Codex's `apply_patch` tool.

/** A run of changes in one place. Each line keeps its mark: `+`, `-` or a space. */
export interface Hunk {
  /** Its `@@` line, which only a file's first hunk may lack. */
  header?: string
  lines: string[]
  isAtEnd?: true
}

export interface PatchedFile {
  action: 'Add' | 'Delete' | 'Update'
  path: string
  movedTo?: string
  hunks: Hunk[]
}

export interface Patch {
  /** The lines between the start and the first file. */
  readonly preamble: readonly string[]
  readonly files: readonly PatchedFile[]
}

const BEGIN = '*** Begin Patch'
const END = '*** End Patch'
const END_OF_FILE = '*** End of File'
const MOVE = '*** Move to: '
const FILE = /^\*\*\* (?<action>Add|Delete|Update) File: (?<path>.+)$/s
const ENVIRONMENT = '*** Environment ID: '

/** Throws for a line that it does not know, since that line might name a file which no hook would judge. */
export function readPatch(text: string): Patch {
  const preamble: string[] = []
  const files: PatchedFile[] = []
  for (const line of bodyOf(text)) {
    const file = files.at(-1)
    const { action, path } = FILE.exec(trim(line))?.groups ?? {}
    if (action && path) {
      if (file?.action === 'Update' && !line.startsWith('*'))
        throw unreadable(line, 'may be context or a new file')
      files.push({ action: action as PatchedFile['action'], path, hunks: [] })
    } else if (file) {
      addLine(file, line)
    } else if (trim(line).startsWith(ENVIRONMENT)) {
      preamble.push(line)
    } else if (trim(line) !== '') {
      throw unreadable(line, 'comes before any file')
    }
  }
  return { preamble, files }
}

export function writePatch({ preamble, files }: Patch): string {
  const body = files.flatMap(({ action, path, movedTo, hunks }) => [
    `*** ${action} File: ${path}`,
    ...(movedTo === undefined ? [] : [MOVE + movedTo]),
    ...hunks.flatMap(({ header, lines, isAtEnd }) =>
      [header ?? [], lines, isAtEnd ? END_OF_FILE : []].flat(),
    ),
  ])
  return [BEGIN, ...preamble, ...body, END].join('\n')
}

/** The lines between the two markers. Codex also accepts a patch that is still wrapped in a here-document. */
function bodyOf(text: string): string[] {
  const all = trim(text).split(/\r?\n/)
  const lines = all[0]?.startsWith('<<') ? all.slice(1, -1) : all
  if (trim(lines[0] ?? '') === BEGIN && trim(lines.at(-1) ?? '') === END) return lines.slice(1, -1)
  throw new Error(`A patch must start with the line "${BEGIN}" and end with the line "${END}".`)
}

function addLine(file: PatchedFile, line: string): void {
  const hunk = file.hunks.at(-1)
  const isUpdate = file.action === 'Update'
  if (isUpdate && !hunk && line.startsWith(MOVE) && file.movedTo === undefined) {
    file.movedTo = trimEnd(line.slice(MOVE.length))
  } else if (isUpdate && line.startsWith('@@')) {
    file.hunks.push({ header: line, lines: [] })
  } else if (isUpdate && hunk && trimEnd(line) === END_OF_FILE) {
    hunk.isAtEnd = true
  } else if (isUpdate ? /^[-+ ]/.test(line) : file.action === 'Add' && line.startsWith('+')) {
    if (!hunk && trim(line).startsWith(MOVE)) throw unreadable(line, 'may be context or a move')
    if (hunk) hunk.lines.push(line)
    else file.hunks.push({ lines: [line] })
  } else if (trim(line) !== '') {
    throw unreadable(line, `has no place in "*** ${file.action} File"`)
  } else if (isUpdate && hunk && !hunk.isAtEnd) {
    hunk.lines.push(' ')
  }
}

// Codex trims what Unicode calls white space, which is not quite what `String.prototype.trim` does.
const SPACE = /\p{White_Space}/u

function trimEnd(text: string): string {
  let end = text.length
  while (SPACE.test(text.charAt(end - 1))) end--
  return text.slice(0, end)
}

function trim(text: string): string {
  return trimEnd(text.replace(/^\p{White_Space}+/u, ''))
}

function unreadable(line: string, why: string): Error {
  return new Error(`The patch's line ${JSON.stringify(line.slice(0, 120))} ${why}.`)
}
