import { basename, dirname, resolve } from 'node:path'
import type { Fields } from '../../events/data.ts'
import type { Launcher } from '../process/launcher.ts'
import { run } from '../process/run.ts'

/** The git repository around the session's folder, or null. */
export async function describeRepo(launcher: Launcher, signal: AbortSignal): Promise<Fields | null> {
  const git = async (...args: string[]): Promise<string[]> => {
    const { exitCode, stdout } = await run(launcher, { argv: ['git', ...args] }, signal)
    return exitCode === 0 ? stdout.split(/\r?\n/) : []
  }
  const [top, common] = await git(
    'rev-parse',
    '--path-format=absolute',
    '--show-toplevel',
    '--git-common-dir',
  )
  if (!top || !common) return null
  const [remote] = await git('remote', 'get-url', '--push', 'origin')
  // A worktree answers with its main tree, which is where the shared `.git` is.
  const root = resolve(basename(common) === '.git' ? dirname(common) : top)
  return { root, remote: remote ? withoutCredentials(remote) : null, internal: false, name: null }
}

function withoutCredentials(remote: string): string | null {
  const bare = remote.replace(/^([a-z+]+:\/\/)[^/]*@/i, '$1')
  // What is left may name a user, as `git@host:path` does, but nothing that could be a password.
  return /:[^@]*@/.test(bare) ? null : bare.replace(/[?#].*/, '')
}
