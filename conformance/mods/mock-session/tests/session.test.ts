import type { Engine } from 'claude-code/testing'
import { expect, mock, test } from 'claude-code/testing'

const content = (text: string) => [{ type: 'text', text }]

async function note($: Engine, text: string) {
  return JSON.parse((await $.attribution.text({ kind: 'commit', text })).text)
}

test("a plugin's row is recorded as a note of that plugin, with a fresh uuid", async ($, on) => {
  const session = mock.session(on)
  const [first, second] = [await note($, 'one'), await note($, 'two')]
  expect(session.appended()).toEqual(
    [first, second].map(row => ({ ...row, door: 'note', origin: { kind: 'plugin', name: 'subject' } })),
  )
  expect(first.message).toEqual({ type: 'user', role: 'user', isMeta: true, content: content('one') })
  expect(first.uuid).not.toBe(second.uuid)
})

test('the kit stores a row without the mock too', async $ => {
  expect(await note($, 'one')).toMatchObject({ message: { content: content('one') }, uuid: expect.any(String) })
})

test("the test's own row is recorded as it was raised", async ($, on) => {
  const session = mock.session(on)
  const message = { type: 'user', role: 'user', content: content('typed') }
  const row = { message, door: 'prompt', origin: { kind: 'composer' }, uuid: 'u1' }
  expect(await $.session.append(row)).toEqual({ message, uuid: 'u1' })
  expect(session.appended()).toEqual([row])
})

test(
  'a row is recorded as the hooks above left it, and a refused one is left out',
  {
    plugins: [
      {
        name: 'editor',
        register(on) {
          on('session.append', ($, e, next) =>
            e.message.content[0].text === 'secret'
              ? { deny: 'no' }
              : next({ ...e, message: { ...e.message, content: [{ type: 'text', text: 'edited' }] } }),
          )
        },
      },
    ],
  },
  async ($, on) => {
    const session = mock.session(on)
    await note($, 'plain')
    expect(await note($, 'secret')).toEqual({ deny: 'no' })
    expect(session.appended().map(row => row.message.content)).toEqual([content('edited')])
  },
)
