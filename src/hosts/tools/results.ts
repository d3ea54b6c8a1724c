// Coding agents give their models text. Hooks expect the objects that Claude Code's tools return.
import { type Fields, isFields } from '../../events/data.ts'
import { textOf } from '../../session/text.ts'
import type { Call } from './mapping.ts'

interface ResultShape {
  wrap(text: string, input: Fields): Fields
  /** Anything but a string means that a hook gave another shape. Default: `textOf`. */
  unwrap?(result: Fields): unknown
}

const SHELL: ResultShape = {
  wrap: stdout => ({ stdout, stderr: '', interrupted: false }),
}

const SHAPES = new Map<string, ResultShape>([
  ['Bash', SHELL],
  ['PowerShell', SHELL],
  [
    'Read',
    {
      wrap: (content, { file_path, offset = 1 }) => ({
        type: 'text',
        file: { filePath: file_path, content, numLines: content.split('\n').length, startLine: offset },
      }),
      unwrap: ({ file }) => (isFields(file) ? file.content : undefined),
    },
  ],
  [
    'Write',
    {
      wrap: (text, { file_path, content }) => ({ filePath: file_path, content, text }),
      unwrap: ({ text }) => text,
    },
  ],
  [
    'Edit',
    {
      wrap: (text, { file_path, old_string, new_string }) => ({
        filePath: file_path,
        oldString: old_string,
        newString: new_string,
        text,
      }),
      unwrap: ({ text }) => text,
    },
  ],
  ['Grep', { wrap: content => ({ mode: 'content', content }), unwrap: ({ content }) => content }],
])

/** A tool's text, in the shape that hooks know for that tool. Other tools' text stays text. */
export function toHookResult({ tool, input }: Call, text: string): unknown {
  return SHAPES.get(tool)?.wrap(text, input) ?? text
}

/** What the model should read of a result, whatever shape the hooks left it in. */
export function toHostText(tool: string, result: unknown): string {
  const text = isFields(result) ? SHAPES.get(tool)?.unwrap?.(result) : result
  return typeof text === 'string' ? text : textOf(result)
}
