// Every host's tools, in Claude Code's terms.
import { type Fields, isFields } from '../../events/data.ts'
import type { Call, Conversion, ToolTable } from './mapping.ts'
import { patchCalls, rewritePatch } from './patch.ts'
import { geminiPath, piPath } from './paths.ts'

/** Converts a number, and passes anything else on for the host to reject. */
function numeric(
  name: string,
  toHooks: (value: number, hostInput: Fields) => number,
  toHost: (value: number, hookInput: Fields) => number,
): Conversion {
  return {
    name,
    toHooks: (value, input) => (typeof value === 'number' ? toHooks(value, input) : value),
    toHost: (value, input) => (typeof value === 'number' ? toHost(value, input) : value),
  }
}

const SECONDS_AS_TIMEOUT = numeric(
  'timeout',
  seconds => Math.round(seconds * 1000),
  milliseconds => milliseconds / 1000,
)

const LAST_LINE_AS_LIMIT = numeric(
  'limit',
  (last, { start_line }) => last - Number(start_line ?? 1) + 1,
  (limit, { offset }) => Number(offset ?? 1) + limit - 1,
)

export const CODEX_TOOLS: ToolTable = {
  Bash: { tool: 'Bash', lacks: ['timeout', 'run_in_background'] },
  apply_patch: {
    tools: ['Write', 'Edit'],
    split: ({ command }) => patchCalls(String(command)),
    join: (inputs, original) => ({ ...original, command: rewritePatch(String(original.command), inputs) }),
  },
  view_image: { tool: 'Read', arguments: { path: 'file_path' }, lacks: ['offset', 'limit'] },
}

export const GEMINI_TOOLS: ToolTable = {
  run_shell_command: { tool: 'Bash', arguments: { is_background: 'run_in_background' }, lacks: ['timeout'] },
  read_file: {
    tool: 'Read',
    arguments: { start_line: 'offset', end_line: LAST_LINE_AS_LIMIT },
    resolvePath: geminiPath,
  },
  read_many_files: {
    tools: ['Read'],
    split: ({ include }) => listOf(include).map(file_path => ({ tool: 'Read', input: { file_path } })),
    resolvePath: geminiPath,
  },
  write_file: { tool: 'Write', resolvePath: geminiPath },
  replace: { tool: 'Edit', arguments: { allow_multiple: 'replace_all' }, resolvePath: geminiPath },
  glob: { tool: 'Glob', arguments: { dir_path: 'path' }, resolvePath: geminiPath },
  grep_search: {
    tool: 'Grep',
    arguments: { dir_path: 'path', include_pattern: 'glob' },
    lacks: ['output_mode'],
    resolvePath: geminiPath,
  },
  google_web_search: { tool: 'WebSearch', lacks: ['allowed_domains', 'blocked_domains'] },
  web_fetch: { tools: ['WebFetch'], split: fetchesIn },
  activate_skill: { tool: 'Skill', arguments: { name: 'skill' }, lacks: ['args'] },
}

export const PI_TOOLS: ToolTable = {
  bash: { tool: 'Bash', arguments: { timeout: SECONDS_AS_TIMEOUT }, lacks: ['run_in_background'] },
  powershell: {
    tool: 'PowerShell',
    arguments: { timeout: SECONDS_AS_TIMEOUT },
    lacks: ['run_in_background'],
  },
  read: { tool: 'Read', arguments: { path: 'file_path' }, resolvePath: piPath },
  write: { tool: 'Write', arguments: { path: 'file_path' }, resolvePath: piPath },
  edit: {
    tools: ['Edit'],
    split: ({ path, edits }) =>
      listOf(edits)
        .filter(isFields)
        .map(({ oldText, newText }) => ({
          tool: 'Edit',
          input: { file_path: path, old_string: oldText, new_string: newText },
        })),
    join: (inputs, original) => ({
      ...original,
      path: inputs[0]?.file_path,
      edits: inputs.map(({ old_string, new_string }) => ({ oldText: old_string, newText: new_string })),
    }),
    resolvePath: piPath,
  },
  grep: { tool: 'Grep', arguments: { ignoreCase: '-i' }, lacks: ['output_mode'], resolvePath: piPath },
  find: { tool: 'Glob', resolvePath: piPath },
}

/** A setting of Gemini CLI's decides whether it fetches `url` or the addresses in `prompt`, so all are judged. */
function fetchesIn({ url, prompt = '' }: Fields): Call[] {
  const words = String(prompt).split(/\s+/)
  const urls = new Set([...listOf(url), ...words.filter(word => word.includes('://'))])
  return [...urls].map(each => ({ tool: 'WebFetch', input: { url: each, prompt } }))
}

function listOf(value: unknown): readonly unknown[] {
  return value === undefined ? [] : [value].flat()
}
