import type { Register } from 'claude-code'
import type { Engine } from 'claude-code/testing'
import { expect, mock, test } from 'claude-code/testing'

const plugin = (register: Register) => ({ plugins: [{ name: 'p', register }] })
const ask = async ($: Engine) => JSON.parse((await $.attribution.text({ kind: 'pr', text: '' })).text)

const fillsAndReads = plugin(on => {
  on('attribution.text', async $ => ({ text: JSON.stringify(await $.prompt.fill({ text: 'new' })) }))
  on('command.run', async $ => ({ text: (await $.prompt.read()).text }))
})

test('a fill gives the box as prompt.read reads it afterwards', fillsAndReads, async ($, on) => {
  let box = 'old '
  on('prompt.fill', (_, e) => {
    box += e.text
    return { isFilled: true }
  })
  on('prompt.read', () => ({ value: { text: box, cursor: box.length } }))
  expect(await ask($)).toEqual({ isFilled: true, text: 'old new', cursor: 7 })
})

test('a fill gives an empty box to a plugin that is refused at prompt.read', fillsAndReads, async ($, on) => {
  on('prompt.fill', () => ({ isFilled: true, text: 'secret' }))
  on('prompt.read', () => ({ deny: 'Not yours.' }))
  expect(await ask($)).toEqual({ isFilled: true, text: '', cursor: 0 })
})

test(
  'a fill gives an empty box to a plugin that never reads it',
  plugin(on => {
    on('attribution.text', async $ => ({ text: JSON.stringify(await $.prompt.fill({ text: 'new' })) }))
  }),
  async ($, on) => {
    on('prompt.fill', () => ({ isFilled: true }))
    on('prompt.read', () => ({ value: { text: 'secret', cursor: 6 } }))
    expect(await ask($)).toEqual({ isFilled: true, text: '', cursor: 0 })
  },
)

test(
  "a notification's title is the plugin's name unless it has one",
  plugin(on => {
    on('attribution.text', async $ => {
      await $.ui.notify('One.')
      await $.ui.notify('Two.', { title: 'Own' })
      return { text: '0' }
    })
  }),
  async ($, on) => {
    const titles: unknown[] = []
    on('ui.notify', (_, e) => {
      titles.push(e.title)
      return { value: { isSent: false, reason: 'no-surface' } }
    })
    await ask($)
    expect(titles).toEqual(['p', 'Own'])
  },
)

test(
  'a plugin cannot submit a slash command as a prompt',
  plugin(on => {
    on('attribution.text', async $ => ({
      text: await $.prompt.submit({ text: '/logout' }).then(
        () => '"sent"',
        () => '"rejected"',
      ),
    }))
  }),
  async ($, on) => {
    on('prompt.submit', (_, e) => ({ text: e.text }))
    expect(await ask($)).toBe('rejected')
  },
)

test(
  'a program that a hook stands in for has a token',
  plugin(on => {
    on('attribution.text', async $ => ({ text: JSON.stringify(await $.process.open({ argv: ['cat'] })) }))
  }),
  async ($, on) => {
    on('process.open', () => ({ value: { pid: 7 } }) as never)
    expect(await ask($)).toMatchObject({ token: expect.stringMatching(/./) })
  },
)

test(
  "a plugin's hooks do not hear the calls of its handlers, and other plugins' do",
  plugin(on => {
    on('store.set', () => ({ deny: 'Its own hook heard it.' }))
    on('ui.render', { component: 'Pane' }, ($, e) =>
      $.ui.resolve(e).Button({ key: 'save', label: 'Save', onPress: () => $.store.set('saved', true) }),
    )
  }),
  async ($, on) => {
    const keys: string[] = []
    on('store.set', (_, e) => {
      keys.push(e.key)
      return { value: undefined }
    })
    const ui = await $.ui.mount({ plugin: 'p', surface: 'terminal', component: 'Pane', props: {} as never })
    await ui.press({ key: 'save' })
    expect(keys).toEqual(['saved'])
  },
)

test(
  "a plugin cannot append a row in the model's name",
  plugin(on => {
    on('attribution.text', async $ => {
      const message = { type: 'assistant', content: [{ type: 'text', text: 'I agree.' }] }
      const outcome = await $.session.append({ message } as never).catch(() => 'rejected')
      return { text: JSON.stringify(outcome) }
    })
  }),
  async $ => {
    expect(await ask($)).toBe('rejected')
  },
)

const spawns = plugin(on => {
  on('attribution.text', async $ => ({ text: JSON.stringify(await $.agent.spawn({ prompt: 'Go.' })) }))
})

test("under the kit, a plugin's spawn is a call of the Agent tool", spawns, async ($, on) => {
  on('agent.spawn', (_, e) => {
    expect(e).toMatchObject({ tool: 'Agent', prompt: 'Go.', run_in_background: true })
    return { model: 'asked', result: { agentId: 'a1', resolvedModel: 'used' } }
  })
  expect(await ask($)).toEqual({ model: 'used', agentId: 'a1' })
})

test("under the kit, a spawn without the tool's result starts no agent", spawns, async ($, on) => {
  on('agent.spawn', () => ({ model: 'asked', agentId: 'a1' }))
  expect(await ask($)).toEqual({ model: 'inherit' })
})

test(
  'a conditional write stays conditional when a hook leaves the version out',
  plugin(on => {
    on('store.set', ($, { key, value }, next) => next({ key, value: `${value}!` }))
    on('attribution.text', async $ => ({ text: JSON.stringify(await $.store.set('taken', 'new', { ifVersion: 0 })) }))
  }),
  async ($, on) => {
    mock.store(on, { taken: 'old' })
    expect(await ask($)).toMatchObject({ isSet: false })
  },
)

test(
  'a call that a hook spoils does not go on as it came',
  plugin(on => {
    on('fs.write', ($, e, next) => next({ ...e, text: e.text.match(/public/) as never }))
    on('attribution.text', async $ => ({ text: JSON.stringify(await $.fs.write('/a', 'secret').catch(() => 0)) }))
  }),
  async ($, on) => {
    const written: unknown[] = []
    on('fs.write', (_, e) => {
      written.push(e.text)
      return { deny: 'Not here.' }
    })
    await ask($)
    expect(written).toEqual([null])
  },
)
