import { rmSync } from 'node:fs'
import { connect } from 'node:net'
import { type Reply, SILENCE_MS } from '../wire.ts'

/** Sends one line and waits for the reply. Resolves to undefined when no process took the request. */
export function exchange(socket: string, line: string): Promise<Reply | undefined> {
  return new Promise((resolve, reject) => {
    let received = ''
    const connection = connect(socket).setEncoding('utf8').setTimeout(SILENCE_MS)
    connection.on('data', text => {
      received += text
    })
    // A `close` follows, and what arrived before it tells all that matters.
    connection.on('error', () => {})
    connection.on('timeout', () => {
      // The next event then starts a new process, and the stuck one exits if it ever wakes.
      rmSync(socket, { force: true })
      reject(new Error('Its resident process is stuck. The next call starts a new one.'))
    })
    connection.on('close', () => {
      try {
        resolve(received === '' ? undefined : JSON.parse(received))
      } catch {
        reject(new Error('Its resident process died while the hooks ran. The next call starts a new one.'))
      }
    })
    connection.write(line)
  })
}
