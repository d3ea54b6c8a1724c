import { spawnSync } from 'node:child_process'

/** Every live process but the one that lists them. */
export function processes() {
  const { stdout, pid: lister } = spawnSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], {
    encoding: 'utf8',
  })
  return stdout
    .trim()
    .split('\n')
    .map(row => row.trim().split(/\s+/))
    .filter(([pid, , state]) => Number(pid) !== lister && !state.startsWith('Z'))
    .map(([pid, parent, , ...args]) => ({ pid: Number(pid), parent: Number(parent), args: args.join(' ') }))
}

export const children = () => processes().filter(({ parent }) => parent === process.pid)
