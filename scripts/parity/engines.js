import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const CLI = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url))
const TIMEOUT_MS = 120_000

/** Runs a command with a throwaway HOME and nothing of this environment but PATH, so it finds no account or key. */
function runIsolated(command, args) {
  const home = mkdtempSync(join(tmpdir(), 'hookchain-parity-'))
  const env = { PATH: process.env.PATH, HOME: home, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }
  try {
    return spawnSync(command, args, { env, cwd: home, encoding: 'utf8', timeout: TIMEOUT_MS })
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
}

/** What `claude --version` prints, or undefined when there is no such command. */
export function referenceVersion() {
  const { status, stdout } = runIsolated('claude', ['--version'])
  return status === 0 ? stdout.trim() : undefined
}

/** Tests a copy of `dir`, less the files at the absolute paths in `without`. */
export function testWithReference(dir, without) {
  const scratch = mkdtempSync(join(tmpdir(), 'hookchain-parity-'))
  // A test can see its folder's name.
  const copy = join(scratch, basename(dir))
  try {
    cpSync(dir, copy, { recursive: true, filter: path => !without.includes(path) })
    return runIsolated('claude', ['plugin', 'test', copy])
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

export const testWithHookchain = dir => runIsolated(process.execPath, [CLI, 'test', dir])
