// Whether a command can start what it names.
import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative } from 'node:path'
import { quoted } from '../../classic/finding.ts'
import { isFolder } from '../../config/files/text.ts'
import type { CommandHandler, Environment } from '../../config/types.ts'
import { nearMiss } from '../../events/near-miss.ts'
import type { Position } from '../../events/problem.ts'
import { pathWithin } from '../../system/paths.ts'
import { type Finding, type Findings, found } from '../finding.ts'
import { askNode, findProgram, isExecutable } from './machine.ts'
import { languageOfSuffix, type Start } from './start.ts'

/** One place where a handler starts something. */
export interface Launch {
  readonly handler: CommandHandler
  readonly at: Position
  readonly env: Environment
  readonly projectDir: string | undefined
  /** Nothing tests for it first, or provides for its absence. */
  readonly isCertain: boolean
  /** It is in a script file, not in the handler's own command. */
  readonly isInner: boolean
}

const HOME_FOLDER = /^(?:\/Users|\/home|[A-Z]:[\\/]Users)[\\/]/
const SAFE_NODE_SWITCH = /^--(?:no-)?(?:experimental-[a-z-]+|strip-types)$/

export function* missingProgram(name: string, { at, env, isCertain, isInner, handler }: Launch): Findings {
  if (!isCertain || findProgram(name, env)) return
  if (isInner) {
    const message = `${quoted(name)} is not on this machine's PATH, so this line of the script fails.`
    yield found(
      'inner-command-not-found',
      at,
      message,
      'Install it, or have the script test for it with "command -v".',
    )
    return
  }
  const { root } = handler.source
  const own = root && ['', 'hooks', 'scripts', 'bin'].find(folder => existsSync(join(root, folder, name)))
  const other =
    name === 'python' && findProgram('python3', env) ? 'Write python3.' : `Install it, or correct its name.`
  const fix = own === undefined ? other : `Write "\${CLAUDE_PLUGIN_ROOT}/${join(own, name)}".`
  yield found(
    'command-not-found',
    at,
    `${quoted(name)} is not on this machine's PATH, so the handler checks nothing.`,
    fix,
  )
}

/** The file that a path in a command means, if that can be told, and what is wrong with the path. */
export function locate(path: string, launch: Launch): { file?: string; finding?: Finding } {
  const { at, handler, isInner, isCertain, projectDir } = launch
  const { root, plugin } = handler.source
  if (!isAbsolute(path) && !HOME_FOLDER.test(path)) {
    const base = root ?? projectDir
    if (isInner || !base) return {}
    const file = join(base, path)
    if (!existsSync(file)) return root || !isCertain ? {} : { finding: missingFile(file, base, at) }
    const message = `${quoted(path)} is looked for in the folder where the agent happens to be, so it is ${root ? 'not found' : 'lost after a cd'}.`
    const fix = `Write "\${${root ? 'CLAUDE_PLUGIN_ROOT' : 'CLAUDE_PROJECT_DIR'}}/${relative(base, file)}".`
    return { file, finding: found('path-relative', at, message, fix) }
  }
  const isOwn = root !== undefined && path.startsWith(`${root}/`)
  if (
    plugin &&
    !isInner &&
    (isOwn ? pathWithin(root, path) === undefined : HOME_FOLDER.test(path) && isCertain)
  ) {
    const message = `${quoted(isOwn ? path.slice(root.length + 1) : path)} is outside the plugin, so an installed copy will not have it.`
    return { file: path, finding: found('path-outside-plugin', at, message) }
  }
  if (existsSync(path)) return { file: path }
  return isCertain ? { finding: missingFile(path, isOwn ? root : '', at) } : {}
}

function missingFile(path: string, base: string, at: Position): Finding {
  const folder = dirname(path)
  const meant = isFolder(folder) ? nearMiss(basename(path), readdirSync(folder)) : undefined
  const message = `${quoted(base ? relative(base, path) : path)} does not exist, so the handler checks nothing.`
  return found(
    'command-not-found',
    at,
    message,
    meant ? `Write ${quoted(meant)}.` : 'Correct the path, or ship the file.',
  )
}

/** What keeps the system from running a file by its path. */
export function* unrunnable(file: string, text: string, at: Position): Findings {
  const name = quoted(basename(file))
  const top = { file, line: 1 }
  if (!isExecutable(file)) {
    const fix = 'Run "chmod +x" on it and commit the mode, or start the command with its interpreter.'
    yield found(
      'command-not-executable',
      at,
      `${name} is not executable, so the handler checks nothing.`,
      fix,
    )
  }
  if (/^#!.*\r/.test(text)) {
    const message =
      'The #! line ends in a carriage return, so its interpreter is not found and the script never runs.'
    yield found('script-line-endings', top, message)
  } else if (/^(?:\uFEFF|\s+)#!/.test(text)) {
    const cause = text.startsWith('\uFEFF') ? 'A byte-order mark' : 'White space'
    yield found(
      'script-interpreter',
      top,
      `${cause} comes before the #! line, so the script is run by sh.`,
      'Make #! the first two bytes.',
    )
  } else if (!text.startsWith('#!') && (languageOfSuffix(file) ?? 'bash') !== 'bash') {
    yield found(
      'script-interpreter',
      top,
      `${name} has no #! line, so it is run by sh, which cannot read it.`,
    )
  }
}

/** What keeps an interpreter from running the script that it is given. */
export function* unreadable({ program, language }: Start, file: string, at: Position): Findings {
  const written = languageOfSuffix(file)
  if (!written || !language || written === (language === 'sh' ? 'bash' : language)) return
  const message = `${quoted(basename(file))} is given to ${basename(program)}, which cannot read it.`
  yield found(
    'script-interpreter',
    at,
    message,
    `Start it with ${written === 'python' ? 'python3' : written}.`,
  )
}

export function* tooOldNode(
  { program, options, script = '' }: Start,
  { at, env, handler }: Launch,
): Findings {
  const switches = options.filter(option => SAFE_NODE_SWITCH.test(option))
  const isTypeScript =
    /\.[cm]?ts$/.test(script) &&
    !/loader|import|require|NODE_OPTIONS| -r /.test([handler.command, handler.args].join())
  if (program !== 'node' || (switches.length === 0 && !isTypeScript)) return
  const node = findProgram('node', env)
  // A `node` that the plugin or a project's settings bring is their code, which is not run here.
  const isOwn = node && handler.source.root && pathWithin(handler.source.root, node) !== undefined
  if (!node || isOwn || node !== findProgram('node', process.env)) return
  const { version, takesOptions, runsTypeScript } = askNode(node, switches)
  const whose = `The node on PATH, ${version},`
  if (!takesOptions) {
    yield found(
      'node-too-old',
      at,
      `${whose} does not take ${quoted(...switches)}. It exits 9, which does not block, so the handler checks nothing.`,
    )
  } else if (isTypeScript && !runsTypeScript) {
    yield found(
      'node-too-old',
      at,
      `${whose} cannot run TypeScript. It exits 1, which does not block, so the handler checks nothing.`,
    )
  }
}
