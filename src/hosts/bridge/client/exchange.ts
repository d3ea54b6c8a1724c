import { rmSync } from 'node:fs'
import { connect } from 'node:net'
import { type Reply, SILENCE_MS } from '../wire.ts'

const NEWLINE = 0x0a
const CHUNK_BYTES = 64 * 1024

/** Sends one line and waits for the reply. Resolves to undefined when no process took the request. */
export function exchange(socket: string, line: string): Promise<Reply | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    function onBytes(count: number, buffer: Uint8Array): boolean {
      chunks.push(Buffer.from(buffer.subarray(0, count)))
      if (buffer[count - 1] === NEWLINE) resolve(JSON.parse(Buffer.concat(chunks).toString()))
      return true
    }
    // `onread` goes around Node's readable streams, whose first use is slow.
    const onread = { buffer: Buffer.allocUnsafe(CHUNK_BYTES), callback: onBytes }
    const connection = connect({ path: socket, onread, timeout: SILENCE_MS })
    // A `close` follows, and what arrived before it tells all that matters.
    connection.on('error', () => {})
    connection.on('timeout', () => {
      // The next event then starts a new process, and the stuck one exits if it ever wakes.
      rmSync(socket, { force: true })
      reject(new Error('Its resident process is stuck. The next call starts a new one.'))
    })
    connection.on('close', () => {
      if (chunks.length === 0) resolve(undefined)
      else reject(new Error('Its resident process died while the hooks ran. The next call starts a new one.'))
    })
    connection.write(line)
  })
}
