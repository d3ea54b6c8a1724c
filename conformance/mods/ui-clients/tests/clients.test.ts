import { describe, expect, test } from 'claude-code/testing'

const ADDRESS = { surface: 'terminal', component: 'Pane', requestId: 'main', element: 'one', module: 'hooks/probe.tsx' }

const mount = ($: any, title = 'plain', more = {}) =>
  $.ui.mount({ plugin: 'subject', surface: 'terminal', component: 'Pane', requestId: 'main', props: { title }, ...more })
const seen = async (ui: any, key = 'one') => JSON.parse((await ui.find({ type: 'Text', in: key })).text)
const heard = async ($: any) => JSON.parse((await $.attribution.text({ kind: 'pr', text: '' })).text)

test('a Client is a leaf of the tree, and its own tree is read with `in`', async $ => {
  const ui = await mount($)
  expect((await ui.find({ type: 'Client' })).props.module).toBe('hooks/probe.tsx')
  expect(await ui.find({ key: 'inner' })).toBeUndefined()
  expect((await ui.drawn({ in: 'one' })).children.map(one => one.type)).toEqual(['Text', 'Button'])
  await expect(ui.drawn({ in: 'absent' })).rejects.toThrow('absent')
})

test('a module shares no variables with the hooks, and may be the one PascalCase export', async $ => {
  expect((await seen(await mount($))).owner).toBe('nobody')
  expect((await (await mount($, 'named', { requestId: 'other' })).find({ in: 'one' })).text).toBe('named')
})

test('state outlasts a redraw, and only new props draw it again', async $ => {
  const ui = await mount($)
  await ui.key({ key: 'a', ctrl: true })
  await ui.redraw()
  expect(await seen(ui)).toMatchObject({ calls: 2, state: [{ key: 'a', ctrl: true }] })
  await ui.redraw({ title: 'other' })
  expect(await seen(ui)).toMatchObject({ calls: 3, props: { mode: 'other' }, state: [{ key: 'a' }] })
})

test('under the kit, state also outlasts leaving the tree', async $ => {
  const ui = await mount($, 'pair')
  await ui.key({ key: 'a', in: 'two' })
  await ui.redraw({ title: 'plain' })
  await expect(seen(ui, 'two')).rejects.toThrow()
  await ui.redraw({ title: 'pair' })
  expect((await seen(ui, 'two')).state).toEqual([{ key: 'a' }])
})

test('the pointer and its own Button reach it', async $ => {
  const ui = await mount($)
  await ui.pointer({ type: 'down', x: 1, y: 2, button: 'left' })
  expect(await ui.press({ key: 'inner' })).toEqual({ element: 'inner' })
  expect((await seen(ui)).state).toEqual([{ type: 'down', x: 1, y: 2, button: 'left' }, 'pressed'])
})

test('it starts at the size of the viewport, and hears of its region', async $ => {
  const ui = await mount($, 'plain', { viewport: { columns: 80, rows: 20 } })
  expect(await seen(ui)).toMatchObject({ columns: 80, rows: 20, isWindowFocused: true, isMotionReduced: false })
  await ui.resize({ columns: 4, rows: 4 })
  await ui.resize({ columns: 4, rows: 4 })
  await ui.setBeneath([
    { x: 2, y: -1, columns: 9, rows: 2, kind: 'interface' },
    { x: 9, y: 9, columns: 1, rows: 1, kind: 'interface' },
  ])
  await ui.setWindowFocused(false)
  await ui.setMotionReduced(true)
  expect(await seen(ui)).toMatchObject({
    calls: 5,
    columns: 4,
    beneath: [{ x: 2, y: 0, columns: 2, rows: 1, kind: 'interface' }],
    isWindowFocused: false,
    isMotionReduced: true,
  })
})

test('of two, a key goes to the one drawn autoFocus and other acts need `in`', async $ => {
  const ui = await mount($, 'pair')
  await ui.key({ key: 'a' })
  expect([(await seen(ui)).state, (await seen(ui, 'two')).state]).toEqual([undefined, [{ key: 'a' }]])
  await expect(ui.pointer({ type: 'move', x: 0, y: 0 })).rejects.toThrow()
})

test('advance fires each timer that it crosses, in order, and draws once', async $ => {
  const ui = await mount($, 'ticks')
  await ui.advance(99)
  expect(await seen(ui)).toMatchObject({ calls: 2, state: [] })
  await ui.advance(301)
  expect(await seen(ui)).toMatchObject({ calls: 3, state: ['a', 'b', 'a', 'a', 'a'] })
})

test('the last post of a frame reaches its own plugin alone', async ($, on) => {
  on('ui.message', () => ({ props: { mode: 'overheard' } }))
  const ui = await mount($)
  await ui.key({ key: 'p' })
  expect(await heard($)).toEqual([{ ...ADDRESS, data: 'second', from: 'client' }])
  expect((await seen(ui)).props).toEqual({ mode: 'plain' })
})

test('the answer to a post gives it props, until the next redraw', async $ => {
  const ui = await mount($)
  await ui.post({ props: { mode: 'answered' } })
  expect((await seen(ui)).props).toEqual({ mode: 'answered' })
  await ui.redraw()
  expect((await seen(ui)).props).toEqual({ mode: 'plain' })
})

describe('faults', () => {
  for (const [title, phase] of [['fails to load', 'load'], ['throws', 'render'], ['draws badly', 'render'], ['spins', 'render']]) {
    test(`a module that ${title} rejects the mount`, async $ => {
      await expect(mount($, title)).rejects.toThrow('subject')
      expect(await heard($)).toMatchObject([{ element: 'one', phase }])
    })
  }

  test('a listener that throws ends it, and the drawing stands', async $ => {
    const ui = await mount($)
    await ui.key({ key: 'x' })
    expect(await heard($)).toEqual([{ ...ADDRESS, phase: 'run', reason: 'boom' }])
    await expect(seen(ui)).rejects.toThrow('boom')
    expect((await ui.drawn()).type).toBe('Box')
  })

  test('the reason is one line, and new props do not bring it back', async $ => {
    const ui = await mount($)
    await ui.redraw({ title: 'throws' })
    expect(await heard($)).toMatchObject([{ phase: 'render', reason: 'boom again' }])
    await ui.redraw({ title: 'plain' })
    await expect(seen(ui)).rejects.toThrow('boom')
  })

  test('three renders in a row may set state', async $ => {
    expect((await seen(await mount($, 'settles'))).state).toHaveLength(3)
  })

  test('a render loop ends it', async $ => {
    await expect(seen(await mount($, 'loops'))).rejects.toThrow()
    expect(await heard($)).toMatchObject([{ phase: 'render' }])
  })
})
