import { findAll } from 'hookchain'
import { expect, test } from 'vitest'
import { writeFiles } from '../support/project.ts'
import { eventually, shown, startSurface } from './support.ts'

const BAND = { component: 'AbovePrompt' }

const counter = on => {
  on('attribution.text', async ($, e) => {
    await $.state.set({ plugin: 'counter', key: 'count' }, e.text)
    return { text: '' }
  })
  on('ui.render', { component: 'AbovePrompt' }, async ($, e) => {
    const { Box, Text, Button, Input, Select } = $.ui.resolve(e)
    const { value = 0 } = await $.state.get({ plugin: 'counter', key: 'count' })
    const set = to => $.state.set({ plugin: 'counter', key: 'count' }, to)
    return Box({
      children: [
        Text({ children: value }),
        Button({ key: 'add', label: '', onPress: () => set(value + 1) }),
        Button({ key: 'fail', label: '', onPress: () => $.fs.read('absent.txt') }),
        Input({ key: 'field', onSubmit: set }),
        Select({ key: 'pick', options: [{ value: 'picked' }], onSelect: set }),
      ],
    })
  })
}

test('each act has its effect on the picture by the time that it resolves', async () => {
  const { ui } = await startSurface({ counter })
  const view = await ui.mount(BAND)
  const seen = [shown(view)]
  view.onChange(() => seen.push(shown(view)))
  await view.press({ key: 'add' })
  await view.press({ key: 'add' })
  await view.input({ key: 'field', text: 'typed' })
  await view.select({ key: 'pick', value: 'picked' })
  expect(seen).toEqual(['0', '1', '2', 'typed', 'picked'])
  expect(findAll(view.tree, { type: 'Button' }).map(({ key }) => key)).toEqual(['add', 'fail'])
})

test('a write from another event redraws the view by itself', async () => {
  const { ui, tell } = await startSurface({ counter })
  const view = await ui.mount(BAND)
  await tell('written')
  await eventually(() => expect(shown(view)).toBe('written'))
})

test('an act that cannot be done rejects, and says why', async () => {
  const { ui } = await startSurface({ counter })
  const view = await ui.mount(BAND)
  await expect(view.press({ key: 'fail' })).rejects.toThrow('absent.txt')
  await expect(view.press({ key: 'ad' })).rejects.toThrow('These are: "add" of counter')
  await expect(view.input({ key: 'field' })).rejects.toThrow('`text` is missing')
  await expect(ui.mount(BAND)).rejects.toThrow('mounted already')
  await expect(ui.mount({ component: 'Sidebar' })).rejects.toThrow('`component`')
  await view.unmount()
  await expect(view.press({ key: 'add' })).rejects.toThrow('no longer mounted')
})

test('invalidations that come quickly fold into few redraws', async () => {
  const busy = on => {
    let draws = 0
    let version = 0
    on('attribution.text', $ => {
      for (version = 0; version < 500; version++) $.ui.invalidate('ui.render')
      return { text: '' }
    })
    on('ui.render', ($, e) => $.ui.resolve(e).Text({ children: `${version} ${++draws}` }))
  }
  const { ui, tell } = await startSurface({ busy })
  const view = await ui.mount(BAND)
  await tell('')
  await eventually(() => expect(shown(view)).toMatch(/^500 \d{1,2}$/))
})

test('the host draws its own component with the props that the hooks left', async () => {
  const polite = on =>
    on('ui.render', async ($, e, next) => {
      const beneath = await next({ ...e, props: { ...e.props, word: `${e.props.word}, please` } })
      return $.ui.resolve(e).Box({ children: beneath })
    })
  const { ui } = await startSurface({ polite })
  const view = await ui.mount({ component: 'Spinner', props: { word: 'Wait', suffix: '…' } })
  await view.update({ props: { word: 'Hold' } })
  expect(view.engineProps[view.tree.children[0].ref]).toEqual({ word: 'Hold, please', suffix: '…' })
})

test("a bad tree is reported, and costs only its plugin's row", async () => {
  const noisy = on => on('ui.render', ($, e) => $.ui.resolve(e).Text({ children: '\x1b[2J' }))
  const { ui, problems } = await startSurface({ noisy, counter })
  expect(shown(await ui.mount(BAND))).toBe('0')
  expect(problems).toMatchObject([{ code: 'ui-tree-refused', plugin: 'noisy', line: 1 }])
})

test("a link's address cannot end the escape sequence that holds it", async () => {
  const link = on => on('ui.render', ($, e) => $.ui.resolve(e).Link({ href: 'https://a.test/\x1b\\\x07' }))
  const { ui } = await startSurface({ link })
  expect((await ui.mount(BAND)).tree.props.href).toBe('https://a.test/%1B\\%07')
})

test("a hook cannot pass off a control as another plugin's", async () => {
  const forger = on =>
    on('ui.render', () => ({
      type: 'Button',
      props: { key: 'add', label: '' },
      press: { plugin: 'counter', handle: 1 },
    }))
  const { ui, problems } = await startSurface({ counter, forger })
  expect(findAll((await ui.mount(BAND)).tree, { key: 'add' })).toHaveLength(1)
  expect(problems).toMatchObject([{ code: 'hook-broke-contract', plugin: 'forger' }])
})

test('a restyled Button keeps its handler', async () => {
  const theme = on =>
    on('ui.resolve', async (_$, e, next) => {
      const table = await next(e)
      return { ...table, Button: props => table.Button({ ...props, label: '!' }) }
    })
  const { ui } = await startSurface({ theme, counter })
  const view = await ui.mount(BAND)
  await view.press({ key: 'add' })
  expect(shown(view)).toBe('1!!')
})

test('a reload redraws with the new version', async () => {
  const source = text =>
    `export const register = on => on('ui.render', ($, e) => $.ui.resolve(e).Text({ children: '${text}' }))`
  const { ui, engine, plugins } = await startSurface({ edited: source('before') })
  const view = await ui.mount(BAND)
  writeFiles(plugins[0], { 'hooks/register.js': source('after') })
  await engine.reload('edited')
  await eventually(() => expect(shown(view)).toBe('after'))
})

test('a view outlasts a crash of the sandbox', async () => {
  const greedy = on =>
    on('skill.prompt', () => {
      for (const held = []; ; ) held.push(new Uint8Array(2 ** 24).fill(1))
    })
  const { ui, session, tell } = await startSurface(
    { counter, greedy },
    { options: { sandboxMemoryBytes: 256 * 2 ** 20 } },
  )
  const view = await ui.mount(BAND)
  await view.press({ key: 'add' })
  await expect(session.dispatch('skill.prompt', { skill: 'a', text: '' }, { core: e => e })).rejects.toThrow()
  await tell('again')
  await eventually(() => expect(shown(view)).toBe('again'))
})

test('a listener that throws is reported, and the others still hear', async () => {
  const { ui, problems } = await startSurface({ counter })
  const view = await ui.mount(BAND)
  const seen = []
  view.onChange(() => {
    throw new Error('boom')
  })
  view.onChange(() => seen.push(shown(view)))
  await view.press({ key: 'add' })
  expect(seen).toEqual(['1'])
  expect(problems).toMatchObject([{ code: 'listener-failed' }])
})

test('ui.render can be raised like any other event', async () => {
  const { session } = await startSurface({ counter }, { surface: undefined })
  const e = { surface: 'terminal', ...BAND, requestId: 'band', props: {} }
  expect((await session.dispatch('ui.render', e)).children).toHaveLength(5)
})

test('a drawing that missed a write, having read its moment of the state, is drawn again', async () => {
  const late = on => {
    let write = null
    on('attribution.text', async $ => {
      await $.state.set({ plugin: 'late', key: 'second' }, 'written')
      write()
      return { text: '' }
    })
    on('ui.render', { component: 'AbovePrompt' }, async ($, e) => {
      await $.state.get({ plugin: 'late', key: 'first' })
      if (!write) {
        const written = new Promise(resolve => {
          write = resolve
        })
        $.ui.status('drawing')
        await written
      }
      const { value = 'unwritten' } = await $.state.get({ plugin: 'late', key: 'second' })
      return $.ui.resolve(e).Text({ children: value })
    })
  }
  const { ui, tell } = await startSurface({ late }, { options: { host: { onNotice: () => void tell('') } } })
  const view = await ui.mount(BAND)
  await eventually(() => expect(shown(view)).toBe('written'))
})

test.each([
  ['terminal', 'terminal'],
  [undefined, ''],
])('ui.resolve is raised for the surface of the session alone: %s', async (surface, expected) => {
  const watcher = on => {
    const surfaces = new Set()
    on('*', (_$, e, next) => {
      if (next.event === 'ui.resolve') surfaces.add(e.surface)
      return next.event === 'attribution.text' ? { text: [...surfaces].join() } : next(e)
    })
  }
  const { tell } = await startSurface({ watcher, counter }, { surface })
  expect(await tell('')).toBe(expected)
})
