import { textOf } from 'hookchain'
import { expect, test } from 'vitest'
import { eventually, shown, startSurface } from './support.ts'

function game(props, surface) {
  const { state = 0, columns } = surface
  if (surface.state === undefined) {
    surface.setState(0)
    if (props.ticks) surface.every(16, () => surface.setState(surface.state + 1))
  }
  surface.onPointer(({ x }) => surface.setState(x))
  surface.onKey(({ key }) => {
    while (key === 'spin');
    if (key === 'escape from') surface.setState(surface.post.constructor('return process')())
    surface.post(key === 'flood' ? 'x'.repeat(200_000) : key)
  })
  return surface.elements.Text({ children: `${state} ${columns} ${props.said ?? ''}`.trim() })
}

const host = on => {
  let hasFailed = false
  on('ui.message', (_$, e) => ({ props: { said: e.data } }))
  on('ui.fault', (_$, e, next) => {
    hasFailed = true
    return next(e)
  })
  on('ui.render', ($, e) => {
    const { Client, Text } = $.ui.resolve(e)
    if (hasFailed || e.props.isHidden) return Text({ children: 'no game' })
    return Client({ key: 'game', module: './game.js', props: { ticks: e.props.ticks === true } })
  })
}

const GAME = { key: 'game' }
const played = view => textOf(view.clients[0].tree)

async function start(props) {
  const started = await startSurface({ host }, { files: { 'hooks/game.js': `export default ${game}` } })
  const view = await started.ui.mount({ component: 'AbovePrompt', props })
  await started.ui.giveKeyboard('AbovePrompt')
  await view.focus(GAME)
  return { ...started, view }
}

test('its timers run on the real clock', async () => {
  const { view } = await start({ ticks: true })
  await eventually(() => expect(Number.parseInt(played(view), 10)).toBeGreaterThan(5))
})

test('it hears the pointer, its size and keys, and the answer to its post', async () => {
  const { ui, view } = await start()
  await view.point(GAME, { type: 'down', x: 3, y: 0 })
  await view.setRegion(GAME, { columns: 40, rows: 2 })
  expect(played(view)).toBe('3 40')
  expect([await ui.key({ key: 'a' }), await ui.key({ key: 'escape' })]).toEqual([
    { isTaken: true },
    { isTaken: false },
  ])
  await eventually(() => expect(played(view)).toBe('3 40 a'))
})

test('its state ends when it leaves the tree', async () => {
  const { view } = await start()
  await view.point(GAME, { type: 'down', x: 3, y: 0 })
  await view.update({ props: { isHidden: true } })
  await view.update({ props: { isHidden: false } })
  expect(played(view)).toBe('0 0')
})

test.each(['spin', 'escape from'])(
  'on the key %j it is stopped and reported, and the plugin falls back',
  async key => {
    const { ui, view, problems } = await start()
    await ui.key({ key })
    expect([shown(view), view.clients]).toEqual(['no game', []])
    expect(problems).toMatchObject([
      { code: 'ui-client-failed', plugin: 'host', file: expect.stringMatching(/game\.js$/) },
    ])
  },
)

test('a post past the limit is reported, and it runs on', async () => {
  const { ui, view, problems } = await start()
  await ui.key({ key: 'flood' })
  await eventually(() => expect(problems).toMatchObject([{ code: 'ui-post-dropped' }]))
  expect(played(view)).toBe('0 0')
})
