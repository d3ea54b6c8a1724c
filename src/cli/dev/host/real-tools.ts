import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import * as v from 'valibot'
import { readOnlyTools } from '../../../classic/handlers/read-only-tools.ts'
import type { Fields } from '../../../events/data.ts'
import { startChild } from '../../../system/process/child.ts'
import { inShell } from '../../../system/process/platform.ts'

/** Of each of a command's two outputs. */
const MOST_BYTES = 1024 * 1024

const BASH = v.object({ command: v.string() })
const WRITE = v.object({ file_path: v.string(), content: v.string() })
const EDIT = v.object({
  file_path: v.string(),
  old_string: v.pipe(v.string(), v.nonEmpty()),
  new_string: v.string(),
  replace_all: v.optional(v.boolean()),
})

/** What `--real-tools` runs. */
export async function runRealTool(
  tool: string,
  input: Fields,
  cwd: string,
  signal: AbortSignal,
): Promise<unknown> {
  if (tool === 'Bash') return bash(v.parse(BASH, input).command, cwd, signal)
  if (tool === 'Write') return write(v.parse(WRITE, input), cwd)
  if (tool === 'Edit') return edit(v.parse(EDIT, input), cwd)
  const reader = readOnlyTools(cwd, []).find(({ name }) => name === tool)
  if (reader) return reader.run(input, signal)
  throw new Error(`dev has no real ${tool}. Give its answer with --result.`)
}

async function bash(command: string, cwd: string, signal: AbortSignal): Promise<Fields> {
  const output = { stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) }
  const child = startChild({
    ...inShell(command, undefined, process.env),
    cwd,
    env: process.env,
    onOutput(stream, chunk) {
      if (output[stream].length < MOST_BYTES) output[stream] = Buffer.concat([output[stream], chunk])
    },
  })
  const stop = (): unknown => child.stop()
  signal.addEventListener('abort', stop)
  const ending = await child.ended
  signal.removeEventListener('abort', stop)
  await child.stop()
  if (ending.kind === 'did-not-start') throw new Error(ending.message)
  const [stdout, stderr] = [String(output.stdout), String(output.stderr)]
  if (ending.code !== 0)
    throw new Error(`Exit code ${ending.code ?? ending.signal}\n${stderr}${stdout}`.trim())
  return { stdout, stderr, interrupted: false, isImage: false }
}

async function write({ file_path, content }: v.InferOutput<typeof WRITE>, cwd: string): Promise<string> {
  const path = resolve(cwd, file_path)
  await mkdir(dirname(path), { recursive: true })
  await writeFile(path, content)
  return `Wrote ${path}.`
}

async function edit(input: v.InferOutput<typeof EDIT>, cwd: string): Promise<string> {
  const { file_path, old_string, new_string, replace_all } = input
  const parts = (await readFile(resolve(cwd, file_path), 'utf8')).split(old_string)
  if (parts.length === 1 || (parts.length > 2 && !replace_all))
    throw new Error(`old_string occurs ${parts.length - 1} times in ${file_path}, and must occur once.`)
  return write({ file_path, content: parts.join(new_string) }, cwd)
}
