import { readdir, readFile, realpath, stat } from 'node:fs/promises'
import { basename, join, relative, resolve } from 'node:path'
import picomatch from 'picomatch'
import * as v from 'valibot'
import { LIMITS } from '../../events/limits.ts'
import { unlessMissing } from '../../system/errors.ts'
import { pathWithin, withSlashes } from '../../system/paths.ts'
import type { AgentTool } from '../options.ts'
import { withinLimit } from '../patterns.ts'

const MOST_LINES = 2000
const MOST_MATCHES = 200
const UNSEARCHED = new Set(['.git', 'node_modules'])

const count = v.pipe(v.number(), v.integer(), v.minValue(1))
const READ = v.object({
  file_path: v.string(),
  offset: v.optional(count, 1),
  limit: v.optional(count, MOST_LINES),
})
const SEARCH = v.object({
  pattern: v.string(),
  path: v.optional(v.string(), '.'),
  glob: v.optional(v.string(), '**'),
})

const TEXT = { type: 'string' }
const WHOLE_NUMBER = { type: 'integer' }

/** Read, Glob and Grep. What they find goes to the model, so they reach only `cwd` and `others`, links resolved. */
export function readOnlyTools(cwd: string, others: readonly string[]): AgentTool[] {
  async function admit(path: string): Promise<string> {
    const real = await realpath(resolve(cwd, path))
    const places = await Promise.all([cwd, ...others].map(place => unlessMissing(realpath(place))))
    if (places.some(place => place && pathWithin(place, real) !== undefined)) return real
    throw new Error(`${path} is outside the project, so it cannot be read.`)
  }

  return [
    {
      name: 'Read',
      description:
        'Reads a text file, with line numbers. "offset" is the first line and "limit" the number of lines.',
      inputSchema: {
        type: 'object',
        properties: { file_path: TEXT, offset: WHOLE_NUMBER, limit: WHOLE_NUMBER },
        required: ['file_path'],
      },
      async run(input) {
        const { file_path, offset, limit } = v.parse(READ, input)
        const lines = await readLines(await admit(file_path))
        if (!lines) throw new Error(`${file_path} is not a text file of a size that can be read.`)
        return lines
          .slice(offset - 1, offset - 1 + limit)
          .map((line, at) => `${offset + at}\t${line}`)
          .join('\n')
      },
    },
    {
      name: 'Glob',
      description: 'Lists the files under "path" that match a glob, such as src/**/*.ts.',
      inputSchema: { type: 'object', properties: { pattern: TEXT, path: TEXT }, required: ['pattern'] },
      async run(input, signal) {
        const { pattern, path } = v.parse(SEARCH, input)
        return listMatches(await findFiles(await admit(path), pattern, signal))
      },
    },
    {
      name: 'Grep',
      description:
        'Finds the lines that match a regular expression, in the files under "path" that match "glob".',
      inputSchema: {
        type: 'object',
        properties: { pattern: TEXT, path: TEXT, glob: TEXT },
        required: ['pattern'],
      },
      async run(input, signal) {
        const { pattern, path, glob } = v.parse(SEARCH, input)
        const regex = new RegExp(pattern)
        let matches: string[] = []
        for (const file of await findFiles(await admit(path), glob, signal)) {
          if (matches.length > MOST_MATCHES || signal.aborted) break
          const lines = (await readLines(file).catch(() => undefined)) ?? []
          matches = matches.concat(
            quickly(() =>
              lines.flatMap((line, at) => (regex.test(line) ? [`${file}:${at + 1}:${line}`] : [])),
            ),
          )
        }
        return listMatches(matches)
      },
    },
  ]
}

/** Undefined for a pipe, a device, a binary file or a huge one. */
async function readLines(file: string): Promise<string[] | undefined> {
  const stats = await stat(file)
  if (!stats.isFile() || stats.size > LIMITS.handlerOutputBytes) return undefined
  const text = await readFile(file, 'utf8')
  return text.includes('\0') ? undefined : text.split(/\r?\n/)
}

/** Follows no links. A glob without a slash is tested on the file's name. */
async function findFiles(root: string, glob: string, signal: AbortSignal): Promise<string[]> {
  if (!(await stat(root)).isDirectory()) return [root]
  const files: string[] = []
  const folders = [root]
  for (const folder of folders) {
    signal.throwIfAborted()
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (entry.isFile()) files.push(join(folder, entry.name))
      else if (entry.isDirectory() && !UNSEARCHED.has(entry.name)) folders.push(join(folder, entry.name))
    }
  }
  const isMatch = picomatch(glob, { dot: true })
  const names = files.map(file => (glob.includes('/') ? withSlashes(relative(root, file)) : basename(file)))
  return quickly(() => files.filter((_, at) => isMatch(names[at] ?? ''))).sort()
}

function quickly(search: () => string[]): string[] {
  const found = withinLimit(search)
  if (!found) throw new Error('That took too long. Use a simpler pattern or a narrower path.')
  return found
}

function listMatches(matches: readonly string[]): string {
  const rest = matches.length > MOST_MATCHES ? ['[There are more. Narrow the search.]'] : []
  return [...matches.slice(0, MOST_MATCHES), ...rest].join('\n') || 'No matches.'
}
