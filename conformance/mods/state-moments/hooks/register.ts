import type { EngineInterface, Register } from 'claude-code'
import { update } from 'claude-code'

const LEFT = { plugin: 'subject', key: 'left' } as const
const RIGHT = { plugin: 'subject', key: 'right' } as const

const left = async ($: EngineInterface) => (await $.state.get(LEFT)).value
const right = async ($: EngineInterface) => (await $.state.get(RIGHT)).value

/** Each reads, lets ten milliseconds pass, in which the test writes, and reads again. */
async function play($: EngineInterface, scene: string) {
  const first = await left($)
  await $.clock.sleep(10)
  if (scene === 'writes') await $.state.set(RIGHT, 'own')
  if (scene === 'updates') await update($, LEFT, value => `${value}!`)
  if (scene === 'calls') await $.command.run({ command: 'write', args: 'nested' })
  return [first, await left($), await right($)]
}

export const register: Register = on => {
  on('command.run', { command: 'write' }, async ($, e) => {
    await $.state.set(LEFT, e.args)
    await $.state.set(RIGHT, e.args)
    return {}
  })

  on('attribution.text', { kind: 'pr' }, async ($, e) => ({ text: (await play($, e.text)).join() }))

  on('attribution.text', { kind: 'commit' }, $ => {
    void play($, 'reads').then(seen => $.ui.log(seen.join()))
    return { text: '' }
  })
}
