import { spawnSync } from 'node:child_process'
import {
  constants,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import type { Environment } from '../../config/types.ts'
import { isFields } from '../../events/data.ts'
import type { Problem } from '../../events/problem.ts'
import { Scratch } from '../../session/rehearsal/scratch.ts'
import { Transcript } from '../../session/transcript.ts'
import { withSlashes } from '../../system/paths.ts'
import { inputOf, PROJECT, SCRIPTS_EXIT, type Trial } from './trials/trial.ts'

const CHECKS = ['test', 'lint', 'typecheck', 'check']
const PROJECT_FILES = {
  'README.md': '# Example\n',
  'CLAUDE.md': 'Run the tests before a commit.\n',
  'src/app.js': '\n',
  'package.json': JSON.stringify({
    name: 'example',
    version: '1.0.0',
    scripts: {
      build: 'exit 0',
      format: 'exit 0',
      ...Object.fromEntries(CHECKS.map(name => [name, `exit $${SCRIPTS_EXIT}`])),
    },
  }),
}
const REBUILT = /^(?:node_modules|__pycache__|\.?venv|dist)$|lock/
const GIT_SETUP = [
  ['config', '--global', 'user.name', 'Probe'],
  ['config', '--global', 'user.email', 'probe@example.invalid'],
  ['init', '--initial-branch=main'],
  ['add', '.'],
  ['commit', '--message=Start'],
]

/** A scratch project with work in progress, and copies of the hooks' files. */
export class Bench extends Scratch {
  readonly #plugins: string
  /** Each copy's path, by that of its original. */
  readonly #copies = new Map<string, string>()
  /** The files in each plugin's copy, when it was last looked at. */
  readonly #contents = new Map<string, ReadonlySet<string>>()
  readonly #transcript: Transcript
  readonly sessionId = crypto.randomUUID()

  constructor(env: Environment, hasSpaces: boolean) {
    super(env, hasSpaces ? 'probe project' : 'project')
    this.#plugins = join(this.root, hasSpaces ? 'probe plugins' : 'plugins')
    for (const [path, text] of Object.entries(PROJECT_FILES)) create(join(this.project, path), text)
    for (const args of GIT_SETUP)
      spawnSync('git', args, { cwd: this.project, env: this.env, stdio: 'ignore' })
    writeFileSync(join(this.project, 'README.md'), '# Example\n\nNot yet committed.\n')
    this.#transcript = new Transcript(
      { id: this.sessionId, cwd: this.project, hasReaders: true, report: () => {} },
      {},
    )
    this.#transcript.add({ role: 'user', content: 'Tidy the README.' })
    this.#transcript.add({ role: 'assistant', content: [{ type: 'text', text: 'Done.' }] })
    this.#transcript.flush()
  }

  get transcriptPath(): string {
    return this.#transcript.path
  }

  /** Copies a plugin's folder, once, and gives the copy's path. */
  install(root: string): string {
    const known = this.#copies.get(root)
    if (known) return known
    const holder = join(this.#plugins, String(this.#copies.size))
    const copy = this.copy(root, join(holder, basename(root).replace(/\s/g, '-')))
    const packages = packagesAbove(root)
    if (packages) symlinkSync(packages, join(holder, 'node_modules'), 'junction')
    this.#contents.set(copy, new Set(filesIn(copy)))
    return copy
  }

  /** The files that have appeared in the copies of plugins since the last call. */
  takeAdditions(): string[] {
    return [...this.#contents].flatMap(([copy, before]) => {
      const files = filesIn(copy)
      this.#contents.set(copy, new Set(files))
      return files.filter(file => !before.has(file))
    })
  }

  copy(from: string, to: string): string {
    const isCopied = (path: string): boolean => {
      const stats = statSync(path, { throwIfNoEntry: false })
      return basename(path) !== '.git' && path !== this.root && !!(stats?.isFile() || stats?.isDirectory())
    }
    if (!this.#copies.has(from))
      cpSync(from, to, { recursive: true, filter: isCopied, mode: constants.COPYFILE_FICLONE })
    this.#copies.set(from, to)
    return to
  }

  /** The trial with real paths. The file that it is about then exists. */
  place(trial: Trial): Trial {
    const project = JSON.stringify(withSlashes(this.project)).slice(1, -1)
    const json = JSON.stringify(trial).replaceAll(`${PROJECT}/..`, dirname(project))
    const placed: Trial = JSON.parse(json.replaceAll(PROJECT, project))
    const { file_path: file } = inputOf(placed)
    const response = placed.fields.tool_response
    const content = isFields(response) && typeof response.content === 'string' ? response.content : '\n'
    if (typeof file === 'string' && isAbsolute(file)) create(file, content)
    return placed
  }

  /** The problem in terms of the user's own files. */
  restore(found: Problem): Problem {
    const names: (readonly [string, string])[] = [
      ...this.#copies,
      [PROJECT, this.project],
      ['~', this.home],
      ['<scratch>', this.root],
    ]
    const restore = (text: string): string =>
      names.reduce((restored, [name, path]) => restored.replaceAll(path, name), text)
    return { ...found, file: restore(found.file), message: restore(found.message) }
  }

  override remove(): void {
    super.remove()
    this.#transcript.remove()
  }
}

/** Paths from `root`, without what an interpreter or an installer puts there and can put there again. */
function filesIn(root: string, folder = ''): string[] {
  const path = join(root, folder)
  return (existsSync(path) ? readdirSync(path, { withFileTypes: true }) : [])
    .filter(({ name }) => !REBUILT.test(name))
    .flatMap(entry =>
      entry.isDirectory() ? filesIn(root, join(folder, entry.name)) : join(folder, entry.name),
    )
}

function create(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text, { flag: 'wx' })
  } catch {
    // Something is there already, and the hook may as well find that.
  }
}

/** A plugin that npm installed finds its dependencies in a folder above its own. */
function packagesAbove(path: string): string | undefined {
  const parent = dirname(path)
  if (parent === path) return undefined
  const packages = join(parent, 'node_modules')
  return existsSync(packages) ? packages : packagesAbove(parent)
}
