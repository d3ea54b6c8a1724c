import type { Register } from 'claude-code'
import { expect, test } from 'claude-code/testing'

const plugin = (register: Register) => ({ plugins: [{ name: 'p', register }] })

test(
  'the fields that every classic event has are pinned, and its own are not',
  plugin(on => {
    on('classic.Stop', async ($, e, next) => {
      const open: string[] = []
      for (const field of Object.keys(e))
        await next({ ...e, [field]: 'forged' }).then(
          () => open.push(field),
          () => {},
        )
      return { block: open.join() }
    })
  }),
  async ($, on) => {
    on('classic.Stop', () => ({}))
    const e = { permission_mode: 'plan', prompt_id: 'p', agent_id: 'a', agent_type: 't', last_assistant_message: '' }
    expect(await $.classic.Stop(e as never)).toEqual({ block: 'last_assistant_message' })
  },
)

test(
  "a handler's way to block is a wrong shape from a mod, so what is beneath still runs",
  plugin(on => {
    on('classic.Stop', () => ({ decision: 'block', reason: 'Not yet.' }) as never)
  }),
  async ($, on) => {
    on('classic.Stop', () => ({ block: 'From beneath.' }))
    expect(await $.classic.Stop({ stop_hook_active: false })).toEqual({ block: 'From beneath.' })
  },
)

const asks = plugin(on => {
  on('classic.PreToolUse', () => ({ ask: 'Are you sure?' }))
})

test('an ask lets the tool run when no hook on tool.check hears the call', asks, async ($, on) => {
  on('tool.call', () => ({ result: 'ran' }))
  on('tool.check', { tool: 'Read' }, (_, e, next) => next(e))
  expect(await $.tool.call({ tool: 'Bash', command: 'ls' })).toEqual({ result: 'ran' })
})

test('an ask is a denial when one does and nobody answers', asks, async ($, on) => {
  on('tool.call', () => ({ result: 'ran' }))
  on('tool.check', (_, e, next) => next(e))
  expect(await $.tool.call({ tool: 'Bash', command: 'ls' })).toMatchObject({ isError: true })
})
