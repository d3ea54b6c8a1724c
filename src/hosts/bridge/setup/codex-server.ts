// Only Codex can tell how it is set up, since that comes from several files and its own defaults.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import manifest from '../../../../package.json' with { type: 'json' }
import type { Fields } from '../../../events/data.ts'

const PATIENCE_MS = 20_000

/** Sends a request and resolves to its result. Ask one thing at a time. */
export type AskCodex = (method: string, params: Fields) => Promise<unknown>

/** Keeps a `codex app-server` running for as long as `work` takes. */
export async function withCodex<T>(work: (ask: AskCodex) => Promise<T>): Promise<T> {
  const codex = spawn('codex', ['app-server'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    signal: AbortSignal.timeout(PATIENCE_MS),
  })
  await once(codex, 'spawn')
  // A timeout also ends its output, which is reported below.
  for (const emitter of [codex, codex.stdin]) emitter.on('error', () => {})
  const lines = createInterface({ input: codex.stdout })[Symbol.asyncIterator]()
  const send = (message: Fields): boolean => codex.stdin.write(`${JSON.stringify(message)}\n`)
  let serial = 0

  const ask: AskCodex = async (method, params) => {
    send({ id: ++serial, method, params })
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const { id, result, error } = JSON.parse(line.value)
      if (id !== serial) continue
      if (error) throw new Error(error.message)
      return result
    }
    throw new Error('`codex app-server` gave no answer')
  }

  try {
    await ask('initialize', { clientInfo: { name: manifest.name, version: manifest.version } })
    send({ method: 'initialized' })
    return await work(ask)
  } finally {
    codex.kill()
  }
}
