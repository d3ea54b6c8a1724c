import type { Register } from 'claude-code'
import { expect, test } from 'claude-code/testing'

const plugin = (register: Register) => ({ plugins: [{ name: 'p', register }] })

test(
  'a hook can rewrite an event that a test raised with fields left out',
  plugin(on => {
    on('agent.spawn', ($, e, next) => next({ ...e, model: 'small' }))
  }),
  async ($, on) => {
    on('agent.spawn', (_, e) => ({ model: String(e.model) }))
    expect(await $.agent.spawn({ model: 'large' } as never)).toEqual({ model: 'small' })
  },
)

test(
  'a hook cannot drop a field that it was given',
  plugin(on => {
    on('agent.spawn', ($, { prompt, ...e }, next) => next(e as never).catch(() => ({ model: 'rejected' })))
  }),
  async ($, on) => {
    on('agent.spawn', () => ({ model: 'reached' }))
    expect(await $.agent.spawn({ prompt: 'Go.' } as never)).toEqual({ model: 'rejected' })
  },
)

test(
  "a tool's arguments cannot change at tool.run",
  plugin(on => {
    on('tool.run', ($, e, next) => next({ ...e, command: 'other' } as never))
  }),
  async ($, on) => {
    on('tool.call', (_, e: any) => ({ result: e.command }))
    expect((await $.tool.call({ tool: 'Bash', command: 'ls' })).result).toBe('ls')
  },
)

test(
  'an effort that no model has does not reach the request',
  plugin(on => {
    on('turn.step', async function* ($, e, next) {
      return yield* next({ ...e, effort: 'utmost' as never })
    })
  }),
  async ($, on) => {
    const efforts: unknown[] = []
    on('turn.step', async function* (_, { turnId, index, effort }) {
      efforts.push(effort)
      return { turnId, index, answer: '', toolUses: [], stopReason: null, usage: null }
    })
    for await (const _ of $.turn.step({ turnId: 't', index: 0, model: 'm', effort: 'low', messageCount: 1 }));
    expect(efforts).toEqual(['low'])
  },
)

test(
  'a list of the system prompt cannot become a text',
  plugin(on => {
    on('prompt.compose', ($, e, next) => next({ ...e, tools: 'Bash' as never }))
  }),
  async ($, on) => {
    on('prompt.compose', (_, e) => ({ sections: [{ id: 'a', text: JSON.stringify(e.tools), scope: 'shared' }] }))
    const e = { model: 'm', promptModel: 'm', surfaces: [], tools: ['Read'], outputStyle: null, traits: [] }
    expect((await $.prompt.compose(e)).sections[0]?.text).toBe('["Read"]')
  },
)

test(
  'what was parsed from a delivery is pinned',
  plugin(on => {
    on('session.receive', ($, e, next) => next({ ...e, event: { source: 'ci', kind: 'forged', data: {} } }))
  }),
  async ($, on) => {
    on('session.receive', (_, e) => ({ text: e.event?.kind ?? 'none' }))
    expect(await $.session.receive({ text: 'Hello.', origin: { kind: 'peer' } } as never)).toEqual({ text: 'none' })
  },
)
