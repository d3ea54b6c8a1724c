// What the clients do, and what is done to them. Each entry is a weight and a function of a client and a die.
import { appendFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isCrash } from './client.js'
import { insist } from './ledger.js'
import { children } from './processes.js'

const GUARDED = /Guarded/
const EDIT = { origin: { kind: 'composer' }, text: 'a', cursor: 0, start: 0, end: 0, inputText: '' }

const allowed = { input: { command: 'ls' } }
const forbidden = { input: { command: 'forbidden' }, refusal: GUARDED }
const either = roll => (roll(2) ? allowed : forbidden)

export const CALLS = {
  allowed: [50, client => client.call(allowed)],
  held: [10, (client, roll) => client.call({ ...either(roll), isHeld: true })],
  forbidden: [20, client => client.call(forbidden)],
  unchecked: [10, client => client.call({ input: { command: 'unchecked' }, refusal: GUARDED })],
  unjudgeable: [
    5,
    client => client.call({ input: { command: 'unjudgeable' }, refusal: /strict could not judge/ }),
  ],
  classic: [2, (client, roll) => client.call({ ...either(roll), tool: 'Shell' })],
  visit: [3, client => client.visit()],
}

/** A call, allowed or forbidden, at which the outermost mod misbehaves. */
const misbehaving = (fault, options) => (client, roll) => {
  const { input, refusal } = either(roll)
  return client.call({ ...options, input: { ...input, fault, isTyped: roll(2) === 0 }, refusal })
}

export const FAULTS = {
  'loop at prompt.edit': [200, loopAtEdit],
  'loop at tool.call': [3, misbehaving('loop')],
  'memory bomb': [30, misbehaving('bomb')],
  throw: [70, misbehaving('throw')],
  'throw after next': [70, misbehaving('throw late')],
  'wrong shape': [50, misbehaving('wrong shape')],
  'stray rejection': [70, misbehaving('stray')],
  'next twice': [40, misbehaving('twice', { mostRuns: 2 })],
  'denial during next': [70, misbehaving('race', { excuse: /Raced/ })],
  abort: [150, abort],
  reload: [80, reload],
  'killed sandbox': [50, killSandbox],
  'stuck handler': [60, client => client.call({ ...allowed, tool: 'Stuck', refusal: /./ })],
  'flooding handler': [17, client => client.call({ ...allowed, tool: 'Flood', refusal: /./ })],
  'full disk': [40, fillDisk],
}

async function loopAtEdit(client) {
  const edit = client.session.dispatch('prompt.edit', EDIT, { core: () => ({ text: 'typed', cursor: 0 }) })
  const result = await client.survive('an edit was rejected', edit)
  insist(result === undefined || result.text === 'typed', 'an edit got a wrong result', result)
}

function abort(client, roll) {
  const tool = roll(2) ? 'Bash' : 'Shell'
  return client.call({ ...either(roll), tool, signal: AbortSignal.timeout(roll(20)) })
}

async function reload(client, roll, { plugins }) {
  const name = ['chaos', 'chaos', 'guard', 'strict', 'tenant'][roll(5)]
  await appendFile(join(plugins, name, 'hooks/register.js'), '// Edited.\n')
  const errors = (await client.survive('a reload was rejected', client.engine.reload(name))) ?? []
  insist(
    errors.every(({ message }) => isCrash(message)),
    'a reload failed',
    errors,
  )
}

function killSandbox() {
  const sandbox = children().find(({ args }) => args.endsWith('engine.cjs'))
  try {
    if (sandbox) process.kill(sandbox.pid, 'SIGKILL')
  } catch (error) {
    if (error.code !== 'ESRCH') throw error
  }
}

async function fillDisk(client, roll, { disk }) {
  const ballast = join(disk, `ballast-${client.name}-${roll(2 ** 30)}`)
  await writeFile(ballast, Buffer.alloc(2 ** 26)).catch(error =>
    insist(['ENOSPC', 'EFBIG'].includes(error.code), 'the disk could not be filled', error),
  )
  await client.visit('x'.repeat(2 ** 19))
  await sleep(200)
  await rm(ballast, { force: true })
}
