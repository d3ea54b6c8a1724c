// What this machine offers a handler.
import { spawnSync } from 'node:child_process'
import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, isAbsolute, join } from 'node:path'
import type { Environment } from '../../config/types.ts'

const LONGEST_SCRIPT = 512 * 1024

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

export function findProgram(name: string, { PATH = '', PATHEXT = '' }: Environment): string | undefined {
  return PATH.split(delimiter)
    .filter(folder => isAbsolute(folder))
    .flatMap(folder => ['', ...PATHEXT.split(';')].map(suffix => join(folder, name + suffix)))
    .find(isExecutable)
}

/** The start of a regular file, and whether that is all of it. Undefined for anything else. */
export function readStart(path: string): { text: string; isWhole: boolean } | undefined {
  try {
    const stats = statSync(path)
    if (!stats.isFile()) return undefined
    const bytes = Buffer.alloc(Math.min(stats.size, LONGEST_SCRIPT))
    const descriptor = openSync(path, 'r')
    readSync(descriptor, bytes)
    closeSync(descriptor)
    return { text: bytes.toString(), isWhole: stats.size <= LONGEST_SCRIPT }
  } catch {
    return undefined
  }
}

export interface NodeAnswer {
  readonly version: string
  readonly takesOptions: boolean
  readonly runsTypeScript: boolean
}

const answers = new Map<string, NodeAnswer>()

/** Asks a Node about itself. `options` must be switches that load no code. */
export function askNode(node: string, options: readonly string[]): NodeAnswer {
  const key = [node, ...options].join(' ')
  const run = (...args: string[]): { status: number | null; stdout: string | null } =>
    spawnSync(node, args, {
      cwd: tmpdir(),
      env: { ...process.env, NODE_OPTIONS: '' },
      encoding: 'utf8',
      timeout: 5000,
    })
  let answer = answers.get(key)
  if (!answer) {
    const { status, stdout } = run(...options, '-p', 'Boolean(process.features.typescript)')
    // Node exits 9 for an option that it does not know.
    answer = {
      version: run('--version').stdout?.trim() ?? '',
      takesOptions: status !== 9,
      runsTypeScript: stdout?.trim() !== 'false',
    }
    answers.set(key, answer)
  }
  return answer
}
