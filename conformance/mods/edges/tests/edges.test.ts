import { expect, mock, test } from 'claude-code/testing'
import { echo, notes, send } from './support'

test(
  'a plugin whose matcher did not fit is still in the trace',
  {
    plugins: [
      {
        name: 'a',
        register(on) {
          on('attribution.text', async ($, e, next) => {
            await next(e)
            return { text: next.trace.map(t => `${t.plugin}:${t.outcome}`).join() }
          })
        },
      },
      {
        name: 'b',
        register(on) {
          on('attribution.text', { text: 'other' }, ($, e, next) => next(e))
        },
      },
    ],
  },
  async ($, on) => {
    echo(on)
    expect(await send($)).toEqual('b:returned,test:returned')
  },
)

test(
  'a repeat fails the load even where only one of the two can run',
  {
    plugins: [
      {
        name: 'offender',
        register(on) {
          if (Math.random() < 2) on('tool.call', ($, e, next) => next(e))
          else on('tool.call', ($, e, next) => next(e))
        },
      },
    ],
  },
  async ($, on) => {
    echo(on)
    await expect(send($)).rejects.toThrow('offender')
  },
)

test(
  'a repeated group that ends in a repeat fails the load',
  {
    plugins: [
      {
        name: 'offender',
        register(on) {
          on('tool.call', { command: /(\s+-\w+)*/ }, ($, e, next) => next(e))
        },
      },
    ],
  },
  async ($, on) => {
    echo(on)
    await expect(send($)).rejects.toThrow('offender')
  },
)

test(
  'a reserved name fails the load',
  {
    plugins: [
      {
        name: 'managed',
        register(on) {
          on('tool.call', ($, e, next) => next(e))
        },
      },
    ],
  },
  async ($, on) => {
    echo(on)
    await expect(send($)).rejects.toThrow('managed')
  },
)

test(
  "a call made after its hook has settled skips the plugin's own hooks",
  {
    plugins: [
      {
        name: 'a',
        register(on) {
          on('store.get', () => ({ value: 'own hook' }))
          on('attribution.text', $ => {
            $.clock.sleep(5).then(async () => $.store.set('note', await $.store.get('k')))
            return { text: '' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const clock = mock.clock(on)
    const heard = notes(on)
    on('store.get', () => ({ value: 'beneath' }))
    await send($)
    await clock.advance(5)
    expect(heard).toEqual(['beneath'])
  },
)

test(
  "an added method gets a frozen input, and its calls skip its plugin's own hooks",
  {
    plugins: [
      {
        name: 'provider',
        register(on) {
          on('store.get', () => ({ value: 'own hook' }))
          on('engine.create', async ($, e, next) => {
            const built = await next(e)
            return { ...built, kept: { read: async input => `${Object.isFrozen(input)},${await built.store.get('k')}` } }
          })
        },
      },
      {
        name: 'a',
        register(on) {
          on('attribution.text', async $ => ({ text: await $.kept.read({}) }))
        },
      },
    ],
  },
  async ($, on) => {
    mock.store(on, { k: 'beneath' })
    expect(await send($)).toEqual('true,beneath')
  },
)

test(
  "a denial rejects with a HooksError, and a test's own hook cannot call $",
  {
    plugins: [
      {
        name: 'a',
        register(on) {
          on('attribution.text', async $ => ({ text: await $.store.get('k').catch(error => error.name) }))
        },
      },
    ],
  },
  async ($, on) => {
    let reached = true
    on('env.get', () => ({ value: 'set' }))
    on('store.get', async api => {
      try {
        await api.env.get('A')
      } catch {
        reached = false
      }
      return { deny: 'no' }
    })
    expect([await send($), reached]).toEqual(['HooksError', false])
  },
)
