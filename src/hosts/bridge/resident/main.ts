// The process that holds the sessions between events. The client starts it in the bridges' folder.
import { dirname } from 'node:path'
import { socketOf } from '../wire.ts'
import { Resident } from './resident.ts'

const [agent = ''] = process.argv.slice(2)
const dataDir = dirname(process.cwd())

// On a full disk the log of problems fails, and that must not cost the conversations their state.
process.stderr.on('error', () => {})

const resident = new Resident(socketOf(agent), async () => {
  const { Service } = await import('./service.ts')
  return Service.start(agent, dataDir)
})

// Letting go of the client that started it tells that client to connect.
void resident.listen().then(() => process.disconnect?.())
