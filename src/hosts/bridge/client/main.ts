// The command that the agent runs at every event: `node bridge-client.cjs FOLDER AGENT`. Its start-up time is
// most of what a bridge costs, so it only carries the event to the resident process and the answer back.
import { readFileSync, writeFileSync } from 'node:fs'
import { CLIENT_DEADLINE_MS, type Request, socketOf } from '../wire.ts'
import { exchange } from './exchange.ts'

/** Enough for a process that is being replaced, and for its successor. */
const ATTEMPTS = 6

async function answer(folder: string, agent: string): Promise<string> {
  const { env } = process
  const request: Request = { program: __dirname, cwd: process.cwd(), env, payload: readFileSync(0, 'utf8') }
  const line = `${JSON.stringify(request)}\n`
  process.chdir(folder)
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { output, error } = (await exchange(socketOf(agent), line)) ?? {}
    if (output !== undefined) return output
    if (error !== undefined) throw new Error(error)
    const { launch } = await import('./launch.ts')
    await launch(agent, __dirname)
  }
  throw new Error('No resident process took the event.')
}

/** The installed command turns this exit code into the agent's own way to refuse, and adds the way out. */
function fail({ message }: { message: string }): never {
  writeFileSync(2, `hookchain could not run the hooks. ${message}\n`)
  process.exit(1)
}

const [folder = '', agent = ''] = process.argv.slice(2)
setTimeout(fail, CLIENT_DEADLINE_MS, { message: `They took over ${CLIENT_DEADLINE_MS / 60_000} minutes.` })
answer(folder, agent)
  .then(output => {
    writeFileSync(1, output)
    process.exit(0)
  })
  .catch(fail)
