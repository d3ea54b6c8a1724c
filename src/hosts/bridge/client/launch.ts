import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { openSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { withLock } from '../../../system/lock.ts'
import { PRIVATE_FILE } from '../../../system/private-files.ts'
import { logOf, socketOf } from '../wire.ts'
import { isListening } from './listening.ts'

/** Resolves once a resident process listens. Of many clients that ask at once, one starts it. */
export function launch(agent: string, program: string): Promise<void> {
  const socket = socketOf(agent)
  return withLock(`${agent}.lock`, async () => {
    if (await isListening(socket)) return
    rmSync(socket, { force: true })
    const log = resolve(logOf(agent))
    // It must hold none of the agent's pipes, or the agent would wait for it to exit.
    const child = spawn(process.execPath, [join(program, 'bridge-resident.cjs'), agent], {
      detached: true,
      stdio: ['ignore', 'ignore', openSync(log, 'w', PRIVATE_FILE), 'ipc'],
    })
    child.unref()
    await once(child, 'disconnect')
    if (!(await isListening(socket))) throw new Error(`Its resident process did not start. See ${log}.`)
  })
}
