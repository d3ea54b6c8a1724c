import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { makeFolder } from './project.ts'

const CLI = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url))

/** Runs the built command with a throwaway HOME. Resolves to `{ code, stdout, stderr }`. */
export function hookchain(args, { cwd, env, stdin = '' } = {}) {
  const options = { cwd, env: { PATH: process.env.PATH, HOME: makeFolder(), ...env } }
  return new Promise(resolve => {
    const child = execFile(process.execPath, [CLI, ...args], options, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    )
    child.stdin.end(stdin)
  })
}
