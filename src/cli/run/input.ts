import { resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { CLASSIC_EVENTS, isClassicEvent } from '../../events/classic/table.ts'
import { type Fields, isFields, messageOf } from '../../events/data.ts'
import { exampleInput } from '../../events/examples.ts'
import { nearMiss } from '../../events/near-miss.ts'

/** Realistic arguments of the common tools. */
export const ARGUMENTS: Readonly<Record<string, Fields>> = {
  Bash: { command: 'ls' },
  Read: { file_path: 'README.md' },
  Write: { file_path: 'notes.txt', content: 'Hello.\n' },
  Edit: { file_path: 'README.md', old_string: 'teh', new_string: 'the' },
  Glob: { pattern: '**/*.ts' },
  Grep: { pattern: 'TODO' },
  WebFetch: { url: 'https://example.com/', prompt: 'Summarize the page.' },
}

/** Where an event keeps a tool's name and arguments. At `tool.call` the arguments are the event's own fields. */
interface ToolShape {
  readonly name: string
  readonly holder?: string
}

/** The fields that are text whatever they look like, as `command=true` is. */
const TEXTS = new Set(Object.values(ARGUMENTS).flatMap(Object.keys))

/** The object given to `--input`, where `-` means stdin. */
export async function readInput(flag: string | undefined): Promise<Fields> {
  if (flag === undefined) return {}
  const source = flag === '-' ? await text(process.stdin) : flag
  let value: unknown
  try {
    value = JSON.parse(source)
  } catch (error) {
    throw new Error(`--input is not JSON: ${messageOf(error)}. To read a file, use --input - < FILE.`)
  }
  if (isFields(value)) return value
  throw new Error('--input must be a JSON object.')
}

/** JSON where it is JSON, and text otherwise. */
export function parseValue(source: string): unknown {
  try {
    return JSON.parse(source)
  } catch {
    return source
  }
}

/** An event's input: `given`, then each `key=value`, with realistic values for what both leave out. */
export function buildInput(event: string, given: Fields, pairs: readonly string[], cwd: string): Fields {
  const { example, known } = describe(event, cwd)
  const shape = toolShapeOf(example)
  let input = shape?.name === 'tool_name' ? withToolName(given) : given
  for (const pair of pairs) {
    const [key, source] = split(pair)
    const path = locate(key.split('.'), known, shape, event)
    const isText = typeof valueAt(example, path) === 'string' || (shape && TEXTS.has(path.at(-1) ?? ''))
    input = withValue(input, path, isText ? source : parseValue(source))
  }
  return shape ? withTool(example, input, shape, cwd, given) : { ...example, ...input }
}

function describe(event: string, cwd: string): { example: Fields; known: string[] } {
  const bare = event.replace(/^classic\./, '')
  const row = isClassicEvent(bare) ? CLASSIC_EVENTS[bare] : undefined
  const example = row ? row.example(cwd) : exampleInput(event, { cwd })
  return { example, known: row ? Object.keys(row.stdin.entries) : [...Object.keys(example), 'agentId'] }
}

function toolShapeOf(example: Fields): ToolShape | undefined {
  if ('tool_name' in example) return { name: 'tool_name', holder: 'tool_input' }
  if (!('tool_use_id' in example && 'tool' in example)) return undefined
  return { name: 'tool', ...('input' in example && { holder: 'input' }) }
}

/** Takes a classic tool event in the shape of `tool.call` too. */
function withToolName(given: Fields): Fields {
  const { tool, tool_use_id, ...tool_input } = given
  if (tool === undefined || 'tool_name' in given) return given
  return { tool_name: tool, tool_input, ...(tool_use_id !== undefined && { tool_use_id }) }
}

function split(pair: string): [key: string, source: string] {
  const at = pair.indexOf('=')
  if (at < 1)
    throw new Error(`"${pair}" is not key=value. Quote a value that has spaces: command='rm -rf build'.`)
  return [pair.slice(0, at), pair.slice(at + 1)]
}

/** Where a key belongs. At a tool's event, `tool` is its name and any key that is not the event's is an argument. */
function locate(
  path: string[],
  known: readonly string[],
  shape: ToolShape | undefined,
  event: string,
): string[] {
  const [first = ''] = path
  if (known.includes(first)) return path
  if (shape) return first === 'tool' ? [shape.name] : [...(shape.holder ? [shape.holder] : []), ...path]
  const synonym = first === 'prompt' ? 'text' : first === 'text' ? 'prompt' : undefined
  if (synonym && known.includes(synonym)) return [synonym]
  const meant = nearMiss(first, known)
  if (meant)
    throw new Error(
      `${event} has no field "${first}". Did you mean ${meant}? To send it anyway, use --input.`,
    )
  return path
}

/** The example's own arguments are Bash's, so they give way to those of the tool that was named. */
function withTool(
  example: Fields,
  input: Fields,
  { name, holder }: ToolShape,
  cwd: string,
  given: Fields,
): Fields {
  const tool = String(input[name] ?? example[name])
  const usual = Object.hasOwn(ARGUMENTS, tool) ? ARGUMENTS[tool] : {}
  if (!holder)
    return absolute({ tool, ...usual, ...input, tool_use_id: input.tool_use_id ?? example.tool_use_id }, cwd)
  const written = input[holder] ?? {}
  const args = isFields(written) ? absolute({ ...(!(holder in given) && usual), ...written }, cwd) : written
  return { ...example, ...input, [holder]: args }
}

/** Hooks get absolute paths from Claude Code. */
function absolute(args: Fields, cwd: string): Fields {
  return typeof args.file_path === 'string' ? { ...args, file_path: resolve(cwd, args.file_path) } : args
}

function valueAt(value: unknown, path: readonly string[]): unknown {
  return path.reduce((found, key) => (isFields(found) ? found[key] : undefined), value)
}

function withValue(holder: Fields, [key = '', ...rest]: readonly string[], value: unknown): Fields {
  const inner = Object.hasOwn(holder, key) && isFields(holder[key]) ? holder[key] : {}
  return { ...holder, [key]: rest.length > 0 ? withValue(inner, rest, value) : value }
}
