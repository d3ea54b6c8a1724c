import type { Register } from 'claude-code'
import { atom, derive, memberOf, read, update } from 'claude-code'

const count = atom({ plugin: 'subject', key: 'count' } as const, 10)
const label = { plugin: 'subject', key: 'label' } as const
const open = atom({ plugin: 'subject', key: 'open' } as const, false)
const oldDraft = atom({ plugin: 'subject', key: 'draft' } as const, 'old initial', { shape: 'v1' })
const newDraft = atom({ plugin: 'subject', key: 'draft' } as const, 'new initial', { shape: 'v2' })

let computations = 0
const summary = derive([count, label], (n, text) => `${text}:${n}:${++computations}`)

const say = (...values: unknown[]) => ({ text: JSON.stringify(values) })

export const register: Register = on => {
  on('attribution.text', { text: 'atom' }, () => say(count, Object.isFrozen(count), newDraft.shape))
  on('attribution.text', { text: 'unwritten' }, async $ => say(await read($, count), (await read($, label)) === undefined))
  on('attribution.text', { text: 'update' }, async $ =>
    say(await update($, count, n => n + 1), await update($, label, text => `was ${text}`), await read($, count)),
  )
  on('attribution.text', { text: 'race' }, async $ => {
    await Promise.all([update($, count, n => n + 1), update($, count, n => n + 1), update($, count, n => n + 1)])
    return say(await read($, count))
  })
  on('attribution.text', { text: 'derive' }, async $ => {
    const before = [await read($, summary), await read($, summary)]
    await update($, label, () => 'set')
    return say(...before, await read($, summary))
  })
  on('attribution.text', { text: 'family' }, async $ => {
    await update($, memberOf(open, { requestId: 'a' }), () => true)
    return say(await read($, memberOf(open, { requestId: 'a' })), await read($, memberOf(open, { requestId: 'b' })))
  })
  on('attribution.text', { text: 'shape' }, async $ => {
    await update($, oldDraft, () => 'written')
    return say(await read($, oldDraft), await read($, newDraft), await update($, newDraft, text => `${text}!`))
  })
}
