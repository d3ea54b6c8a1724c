import { execFileSync } from 'node:child_process'

/** The ids of the sandbox processes that `parent` started. */
export function sandboxesOf(parent = process.pid) {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .split('\n')
    .map(row => row.trim().split(/\s+/))
    .filter(([, ppid, ...args]) => Number(ppid) === parent && args.at(-1).endsWith('engine.cjs'))
    .map(([pid]) => Number(pid))
}
