import { describe, expect, test } from 'vitest'
import { eventually, shown, startSurface } from './support.ts'

/** Takes `[method, argument]` as JSON, and answers with what the call gave. */
const opener = on => {
  const heard = []
  const fail = error => error.message
  on('attribution.text', async ($, e, next) => {
    const [method, argument, plugin = 'opener'] = JSON.parse(e.text)
    if (plugin !== $.plugin.name) return next(e)
    const calls = {
      open: () => $.ui.open(argument),
      close: () => $.ui.close(argument),
      panes: () => $.ui.panes(),
      place: () => $.ui.place(argument),
      focus: () => $.ui.focus(argument),
      scroll: () => $.ui.scroll(argument),
      blit: () => $.ui.blit(argument),
      surfaces: () => $.session.surfaces(),
      heard: async () => heard.splice(0),
    }
    return { text: JSON.stringify((await calls[method]().catch(fail)) ?? null) }
  })
  on('ui.close', { id: 'sticky' }, () => ({ value: undefined }))
  on('ui.focus', { element: 'locked' }, () => ({ deny: 'Not there.' }))
  on('ui.key', { key: 'escape' }, () => ({}))
  on('ui.key', { key: 'j' }, (_$, e, next) => next({ ...e, action: 'pane:scrollDown' }))
  on('ui.render', { component: 'Placed' }, ($, e) =>
    $.ui.resolve(e).Text({ children: [e.props.plugin, e.props.id] }),
  )
  on('ui.render', { component: 'Pane' }, ($, e) => {
    const { Box, Text, Button, Input, Raster } = $.ui.resolve(e)
    const { title, isFocused, scroll } = e.props
    return Box({
      children: [
        Text({ children: `${title} ${isFocused} ${scroll.offset}` }),
        Button({ key: 'save', label: '', hotkey: 's', autoFocus: true, onPress: () => heard.push('saved') }),
        Button({ key: 'locked', label: '', onPress: () => {} }),
        Input({ key: 'field', onSubmit: () => {} }),
        Raster({ key: 'grid', columns: 1, rows: 1, cells: 'QQAAAAAAAAAAAAAB' }),
      ],
    })
  })
}

async function start(sessionOptions) {
  const started = await startSurface({ opener, rival: opener }, sessionOptions)
  return { ...started, call: async (...order) => JSON.parse(await started.tell(JSON.stringify(order))) }
}

async function startWithPane(wishes) {
  const started = await start()
  await started.call('open', { id: 'main', ...wishes })
  return { ...started, view: await started.ui.mount({ component: 'Pane', requestId: 'main' }) }
}

describe('panes', () => {
  test('the host hears of each pane, and its opener alone draws it', async () => {
    const { ui, call } = await start()
    let changes = 0
    ui.onChange(() => changes++)
    expect(await call('open', { id: 'main', title: 'Main', rows: 9 }, 'rival')).toEqual({ isPlaced: true })
    expect([changes, ui.panes]).toEqual([
      1,
      [{ id: 'main', plugin: 'rival', title: 'Main', rows: 9, isShown: true }],
    ])
    const view = await ui.mount({ component: 'Pane', requestId: 'main' })
    expect([shown(view), view.tree.part.plugin]).toEqual(['Main false 0', 'rival'])
    await call('open', { id: 'main', title: 'Renamed' }, 'rival')
    await eventually(() => expect(shown(view)).toBe('Renamed false 0'))
  })

  test("a plugin neither lists, takes nor closes another's pane", async () => {
    const { call } = await startWithPane()
    expect(await call('panes', null, 'rival')).toEqual([])
    expect(await call('open', { id: 'main' }, 'rival')).toContain('belongs to opener')
    expect(await call('close', { id: 'main' }, 'rival')).toContain('belongs to opener')
    expect(await call('panes')).toEqual([
      { id: 'main', title: 'main', isShown: true, isFocused: false, isPlaced: true },
    ])
  })

  test('one pane is shown, and a hook can keep the person from closing one', async () => {
    const { ui, call } = await startWithPane()
    const shownPanes = () => ui.panes.filter(pane => pane.isShown).map(pane => pane.id)
    await call('open', { id: 'sticky' })
    expect(shownPanes()).toEqual(['sticky'])
    await ui.showPane('main')
    expect(shownPanes()).toEqual(['main'])
    expect([await ui.closePane('sticky'), await ui.closePane('main')]).toEqual([false, true])
    expect(shownPanes()).toEqual(['sticky'])
    await expect(ui.mount({ component: 'Pane', requestId: 'absent' })).rejects.toThrow('No pane absent')
  })

  test('an open that waits gets the value of the close', async () => {
    const { ui, call } = await start()
    const opened = call('open', { id: 'pick', wait: true })
    await eventually(() => expect(ui.panes).toHaveLength(1))
    await call('close', { id: 'pick', value: 7 })
    expect(await opened).toEqual({ isPlaced: true, origin: { kind: 'plugin' }, value: 7 })
  })

  test('a title cannot hold an escape sequence', async () => {
    const { ui, call } = await start()
    expect(await call('open', { id: 'main', title: '\x1b[2J' })).toContain('control characters')
    expect(ui.panes).toEqual([])
  })

  test('a placed row is listed once, and mounted by its requestId', async () => {
    const { ui, call } = await start()
    const { requestId } = await call('place', { id: 'build' })
    await call('place', { id: 'build' })
    expect(ui.placed).toEqual([{ id: 'build', plugin: 'opener', requestId }])
    expect(shown(await ui.mount({ component: 'Placed', requestId }))).toBe('openerbuild')
  })

  test('without a surface, every call says that nothing is drawn', async () => {
    const { ui, call } = await start({ surface: undefined })
    const noSurface = expect.stringMatching(/^no-surface/)
    expect(await call('surfaces')).toEqual([])
    expect(await call('open', { id: 'main', wait: true })).toEqual({ isPlaced: false, reason: noSurface })
    expect(await call('place', { id: 'row' })).toEqual({ isPlaced: false, reason: noSurface })
    expect(await call('focus', { requestId: 'main', key: 'save' })).toEqual({ deny: noSurface })
    expect(await call('scroll', { in: 'main', to: 'end' })).toEqual({ deny: noSurface })
    await expect(ui.mount({ component: 'AbovePrompt' })).rejects.toThrow("surface: 'terminal'")
  })
})

describe('focus and keys', () => {
  test('a pane opened with focus takes the keyboard, and its autoFocus element the ring', async () => {
    const { ui, view } = await startWithPane({ focus: true })
    expect([ui.keyboard, shown(view)]).toEqual(['main', 'main true 0'])
    await eventually(() => expect(view.focused).toEqual({ plugin: 'opener', key: 'save' }))
    await ui.giveKeyboard()
    expect(shown(view)).toBe('main false 0')
  })

  test('the person moves the ring, unless a hook keeps it', async () => {
    const { view } = await startWithPane()
    expect(await view.focus({ key: 'field' })).toEqual({})
    expect(await view.focus({ key: 'locked' })).toEqual({ deny: 'Not there.' })
    expect((await view.focus({ key: 'absent' })).deny).toContain('absent')
    expect(view.focused.key).toBe('field')
  })

  test('$.ui.focus needs the keyboard, and waits for the pane to be drawn', async () => {
    const { ui, call } = await start()
    await call('open', { id: 'main' })
    expect((await call('focus', { requestId: 'main', key: 'field' })).deny).toContain('keyboard')
    await ui.giveKeyboard('main')
    const moved = call('focus', { requestId: 'main', key: 'field' })
    const view = await ui.mount({ component: 'Pane', requestId: 'main' })
    expect(await moved).toEqual({})
    await eventually(() => expect(view.focused.key).toBe('field'))
  })

  test('a key goes to the hooks, then to a hotkey, then back to the host', async () => {
    const { ui, view, call } = await startWithPane({ focus: true })
    expect(await ui.key({ key: 'escape' })).toEqual({ isTaken: true })
    expect(await ui.key({ key: 'j' })).toEqual({ isTaken: false, action: 'pane:scrollDown' })
    expect(await ui.key({ key: 's' })).toEqual({ isTaken: true })
    await view.focus({ key: 'field' })
    expect(await ui.key({ key: 's' })).toEqual({ isTaken: false })
    await view.focus()
    await ui.giveKeyboard()
    expect(await ui.key({ key: 's' })).toEqual({ isTaken: false })
    expect(await call('heard')).toEqual(['saved'])
  })
})

describe('scrolling', () => {
  const LAYOUT = { bodyRows: 10, contentRows: 50, elements: [{ key: 'field', top: 20, rows: 2 }] }

  test('the window stays within the tree, and the hook reads where it is', async () => {
    const { view } = await startWithPane()
    expect((await view.scroll(1)).deny).toContain('laid out')
    await view.setLayout(LAYOUT)
    await view.scroll(99)
    expect([view.offset, shown(view)]).toEqual([40, 'main false 40'])
    await view.setLayout({ ...LAYOUT, contentRows: 12 })
    expect(view.offset).toBe(2)
  })

  test.each([
    ['nearest', 12],
    ['start', 20],
    ['center', 16],
    ['end', 12],
  ])('$.ui.scroll puts an element at %s', async (block, offset) => {
    const { view, call } = await startWithPane()
    await view.setLayout(LAYOUT)
    expect(await call('scroll', { to: { key: 'field' }, block })).toEqual({})
    await eventually(() => expect(view.offset).toBe(offset))
  })

  test('the end is followed until the person scrolls', async () => {
    const { view, call } = await startWithPane()
    await view.setLayout(LAYOUT)
    expect((await call('scroll', { in: 'main', to: 'end' }, 'rival')).deny).toContain('No site')
    await call('scroll', { in: 'main', to: 'end' })
    await view.setLayout({ ...LAYOUT, contentRows: 60 })
    expect(view.offset).toBe(50)
    await view.scroll(-1)
    await view.setLayout({ ...LAYOUT, contentRows: 70 })
    expect(view.offset).toBe(49)
  })
})

test("a blit repaints its own plugin's Raster, with cells that fit", async () => {
  const { view, call } = await startWithPane()
  const frame = { requestId: 'main', key: 'grid', cells: 'QgAAAAAAAAAAAAAB' }
  expect((await call('blit', frame, 'rival')).deny).toContain('no raster')
  expect((await call('blit', { ...frame, columns: 2 })).deny).toContain('1 by 1')
  expect((await call('blit', { ...frame, cells: 'GwAAAAAAAAAAAAAB' })).deny).toContain('U+001B')
  expect(await call('blit', frame)).toEqual({})
  await eventually(() => expect(view.tree.children[4].props.cells).toBe(frame.cells))
})
