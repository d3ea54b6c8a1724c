// All that differs between Linux, macOS and Windows when a process is started or ended.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../../config/types.ts'

export interface Invocation {
  readonly program: string
  readonly args: readonly string[]
}

const IS_WINDOWS = process.platform === 'win32'

/** A session of its own keeps a child off the terminal, and lets one signal reach all that it starts. */
export const SPAWN_OPTIONS = { detached: !IS_WINDOWS, windowsHide: true } as const

export function inShell(command: string, shell: string | undefined, env: Environment): Invocation {
  const sh = shell === 'powershell' ? undefined : posixShell(env)
  if (sh) return { program: sh, args: ['-c', command] }
  // PowerShell keeps environment variables in a namespace of their own.
  const script = command.replace(/\$\{(CLAUDE_\w+)\}/g, '${env:$1}')
  return {
    program: IS_WINDOWS ? 'powershell.exe' : 'pwsh',
    args: ['-NoProfile', '-NonInteractive', '-Command', script],
  }
}

function posixShell(env: Environment): string | undefined {
  if (!IS_WINDOWS) return '/bin/sh'
  const gitBash = join(process.env.ProgramFiles ?? 'C:\\Program Files', 'Git', 'bin', 'bash.exe')
  return [env.CLAUDE_CODE_GIT_BASH_PATH, gitBash].find(path => path && existsSync(path))
}

/**
 * Finds all that `pid` started, and returns a way to signal it. The tree is found once, because the first
 * signal breaks the links from parent to child.
 */
export function findTree(pid: number): (signal: NodeJS.Signals) => void {
  if (IS_WINDOWS)
    return () => void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true })
  const groups = groupsBeneath(pid)
  return signal => {
    for (const group of groups) {
      try {
        process.kill(-group, signal)
      } catch {
        // The group has ended by itself.
      }
    }
  }
}

interface ProcessEntry {
  readonly pid: number
  readonly parent: number
  readonly group: number
  readonly session?: number
}

/** `timeout`, `setsid` and job control all put a child in a new group, which a signal to the first would miss. */
function groupsBeneath(root: number): Set<number> {
  const entries = listProcesses()
  const pids = new Set([root])
  const groups = new Set([root])
  for (const pid of pids) {
    for (const entry of entries) {
      if (entry.parent !== pid && entry.group !== pid && entry.session !== pid) continue
      pids.add(entry.pid)
      // Group 0 would mean the host's own, and group 1 every process.
      if (entry.group > 1) groups.add(entry.group)
    }
  }
  return groups
}

function listProcesses(): ProcessEntry[] {
  try {
    return process.platform === 'linux' ? readdirSync('/proc').flatMap(readProcEntry) : askPs()
  } catch {
    // With no descriptor or process to spare, the first group can still be signalled.
    return []
  }
}

function readProcEntry(name: string): ProcessEntry[] {
  if (!/^\d+$/.test(name)) return []
  try {
    const stat = readFileSync(`/proc/${name}/stat`, 'latin1')
    // The program's name comes first, in parentheses, and may hold any character.
    const [, parent, group, session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return [{ pid: Number(name), parent: Number(parent), group: Number(group), session: Number(session) }]
  } catch {
    // It ended while the list was being read.
    return []
  }
}

function askPs(): ProcessEntry[] {
  const table = execFileSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='], {
    encoding: 'utf8',
  })
  return [...table.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }))
}
