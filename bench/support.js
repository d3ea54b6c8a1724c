import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const scratch = mkdtempSync(join(tmpdir(), 'hookchain-bench-'))

export const removeScratch = () => rmSync(scratch, { recursive: true, force: true })

/** A folder holding `files`. Anything but a string is saved as JSON. */
export function folder(files = {}) {
  const root = mkdtempSync(join(scratch, 'case-'))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), typeof content === 'string' ? content : JSON.stringify(content))
  }
  return root
}

export function modFolder(name, source, files = {}) {
  return folder({
    '.claude-plugin/plugin.json': {
      name,
      version: '1.0.0',
      description: name,
      author: { name: 'hookchain' },
    },
    'hooks/hooks.json': { modules: ['./register.ts'] },
    'hooks/register.ts': source,
    ...files,
  })
}

export const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at)))

const libraryFile = at =>
  Array.from(
    { length: 12 },
    (
      _,
      part,
    ) => `export function step${part}(items: readonly { id: number; name: string }[], limit = ${at}): string[] {
  const kept = items.filter(item => item.id % ${part + 2} === 0 && item.id < limit)
  return kept.map(({ id, name }) => \`\${name}:\${id + ${part}}\`)
}
`,
  ).join('\n')

/** A `modFolder` whose module imports 200 files. */
export function largeMod(name, source, files = {}) {
  const library = many(200, at => [`hooks/lib/f${at}.ts`, libraryFile(at)])
  const imports = Object.keys(library).map((_, at) => `export * as f${at} from './lib/f${at}'`)
  return modFolder(name, [...imports, source].join('\n'), { ...library, ...files })
}

/** What both sides run in: a throwaway HOME, so no account or key is found. */
export const ENV = { PATH: process.env.PATH, HOME: folder(), CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }
export const HOOKCHAIN = [process.execPath, fileURLToPath(new URL('../dist/cli.cjs', import.meta.url))]
export const NODE_START = [process.execPath, '-e', '0']

/** Runs a command that must succeed, and gives all that it printed. */
export function output([command, ...args], options) {
  const { status, stdout, stderr } = spawnSync(command, args, { env: ENV, encoding: 'utf8', ...options })
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed:\n${stdout}${stderr}`)
  return stdout + stderr
}

/** The version of the `claude` on PATH, if there is one. */
export const reference = spawnSync('claude', ['--version'], { env: ENV, encoding: 'utf8' }).stdout?.trim()

export const median = values => values.toSorted((a, b) => a - b)[values.length >> 1]

/** The median milliseconds of each piece of work, taken in turns so that noise falls on all alike. */
export async function race(works, rounds) {
  const times = works.map(() => [])
  for (let round = 0; round < rounds; round++) {
    for (const [at, work] of works.entries()) {
      const start = performance.now()
      await work()
      times[at].push(performance.now() - start)
    }
  }
  return times.map(each => median(each.slice(rounds >> 2)))
}

/** `race` for whole processes. A `claude` command is left out when there is none. */
export function raceCommands(commands, rounds = 20) {
  const present = commands.filter(([program]) => program !== 'claude' || reference)
  return race(
    present.map(command => () => output(command)),
    rounds,
  )
}
