import { execFile } from 'node:child_process'
import { networkInterfaces } from 'node:os'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'

/** The pinned agents, and the Node.js that they run on. */
const BIN = fileURLToPath(new URL('node_modules/.bin', import.meta.url))

/** All that a pinned agent sees of the environment. */
export function environment(home, env = {}) {
  if (Object.values(networkInterfaces()).some(addresses => addresses.some(({ internal }) => !internal))) {
    throw new Error('The agents must have no network but the loopback. Run them with `npm run test:hosts`.')
  }
  return { PATH: `${BIN}:/usr/local/bin:/usr/bin:/bin`, HOME: home, LANG: 'C.UTF-8', ...env }
}

/** Runs a pinned agent to its end, with no input. Resolves to `{ code, stdout, stderr }`. */
export function runProgram(name, args, { cwd, home, env }) {
  return new Promise(resolve => {
    const child = execFile(name, args, { cwd, env: environment(home, env) }, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    )
    onTestFinished(() => void child.kill())
    child.stdin.end()
  })
}
