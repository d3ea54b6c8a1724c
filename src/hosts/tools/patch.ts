// A Codex patch as the Write and Edit calls that would do the same.
import type { Fields } from '../../events/data.ts'
import type { Call } from './mapping.ts'
import { type Hunk, type PatchedFile, readPatch, writePatch } from './patch-format.ts'

export function patchCalls(patch: string): Call[] {
  return readPatch(patch).files.flatMap(callsOf)
}

/** `inputs` are those of `patchCalls(patch)`, as the hooks left them. */
export function rewritePatch(patch: string, inputs: readonly Fields[]): string {
  const { preamble, files } = readPatch(patch)
  const waiting = [...inputs]
  return writePatch({
    preamble,
    files: files.map(file => rewrite(file, waiting.splice(0, callsOf(file).length))),
  })
}

/** Claude Code has no tool that deletes or moves, so a file that vanishes counts as written empty. */
function callsOf({ action, path, movedTo, hunks }: PatchedFile): Call[] {
  const write = (file_path: string, content: string): Call => ({
    tool: 'Write',
    input: { file_path, content },
  })
  const added = hunks.flatMap(hunk => side(hunk, '+').map(line => `${line}\n`)).join('')
  if (action !== 'Update') return [write(path, added)]
  const edits = hunks.map(hunk => ({
    tool: 'Edit',
    input: {
      file_path: path,
      old_string: side(hunk, '-').join('\n'),
      new_string: side(hunk, '+').join('\n'),
    },
  }))
  const source = edits.length > 0 ? edits : [write(path, '')]
  return movedTo === undefined ? source : [...source, write(movedTo, added)]
}

function rewrite(file: PatchedFile, inputs: readonly Fields[]): PatchedFile {
  const [first = {}] = inputs
  const path = String(first.file_path)
  if (file.action === 'Delete') return { ...file, path }
  if (file.action === 'Add') {
    const lines = String(first.content).split('\n').slice(0, -1)
    return { ...file, path, hunks: [{ lines: lines.map(line => `+${line}`) }] }
  }
  const hunks = file.hunks.map((hunk, index) => rewriteHunk(hunk, inputs[index] ?? {}))
  return { ...file, path, hunks, ...(file.movedTo && { movedTo: String(inputs.at(-1)?.file_path) }) }
}

function rewriteHunk(hunk: Hunk, { old_string, new_string }: Fields): Hunk {
  if (old_string === side(hunk, '-').join('\n') && new_string === side(hunk, '+').join('\n')) return hunk
  const marked = (mark: string, text: unknown): string[] =>
    text === ''
      ? []
      : String(text)
          .split('\n')
          .map(line => mark + line)
  return { ...hunk, lines: [...marked('-', old_string), ...marked('+', new_string)] }
}

/** The hunk's lines before (`-`) or after (`+`) the change. */
function side({ lines }: Hunk, mark: '+' | '-'): string[] {
  return lines.filter(line => line[0] === mark || line[0] === ' ').map(line => line.slice(1))
}
