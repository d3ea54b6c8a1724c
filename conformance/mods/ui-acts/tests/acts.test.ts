import { describe, expect, mock, test } from 'claude-code/testing'

const SITE = { component: 'Pane', requestId: 'main', surface: 'terminal' }
const at = (element: string, more = {}) => ({ plugin: 'subject', element, ...SITE, ...more })

const mount = ($: any, more = {}) => $.ui.mount({ plugin: 'subject', ...SITE, props: { title: 'first' }, ...more })
const tell = async ($: any, text = '') => JSON.parse((await $.attribution.text({ kind: 'pr', text })).text)
const heard = async ($: any) => (await tell($)).heard
const draws = async ($: any) => (await tell($)).draws
const shown = async (ui: any) => (await ui.find({ type: 'Text' })).text

describe('acts', () => {
  test('each handler gets its value and the event', async $ => {
    const ui = await mount($)
    const link = { href: 'https://a.test' }
    expect(await ui.press({ key: 'go' })).toEqual({ element: 'go' })
    expect(await ui.input({ key: 'field', text: 'a', kind: 'change' })).toEqual({ element: 'field', value: 'a' })
    await ui.input({ key: 'field', text: 'ab' })
    expect(await ui.select({ key: 'pick', value: 'a' })).toEqual({ element: 'pick', value: 'a' })
    await ui.press({ key: 'text', link })
    expect(await heard($)).toEqual([
      ['press', at('go')],
      ['change', 'a', at('field', { kind: 'change', value: 'a' })],
      ['submit', 'ab', at('field', { kind: 'submit', value: 'ab' })],
      ['select', 'a', at('pick', { value: 'a' })],
      ['link', link, at('text', { link })],
    ])
  })

  test('an option or a link that is not on offer does nothing', async $ => {
    const ui = await mount($)
    expect(await ui.select({ key: 'pick', value: 'b' })).toBeUndefined()
    expect(await ui.press({ key: 'text', link: { href: 'https://b.test' } })).toBeUndefined()
    expect(await heard($)).toEqual([])
  })

  test('a key that is missing, of another element or drawn twice rejects', async $ => {
    const ui = await mount($)
    for (const key of ['absent', 'field', 'twice']) await expect(ui.press({ key })).rejects.toThrow(key)
  })

  test('a hook above rewrites what the handler gets', async ($, on) => {
    on('ui.input', { plugin: 'subject' }, (_, e, next) => next({ ...e, value: 'rewritten' }))
    expect(await (await mount($)).input({ key: 'field', text: 'a' })).toEqual({ element: 'field', value: 'rewritten' })
  })

  test('a press waits for work that the handler left running', async $ => {
    await (await mount($)).press({ key: 'later' })
    expect(await heard($)).toEqual(['later'])
  })

  test('a press waits for a handler that sleeps', async ($, on) => {
    const clock = mock.clock(on)
    const pressed = (await mount($)).press({ key: 'sleep' })
    await clock.settle()
    expect(await heard($)).toEqual([])
    await clock.advance(1000)
    await pressed
    expect(await heard($)).toEqual(['woke'])
  })

  test("a handler's failure rejects the press", async $ => {
    await expect((await mount($)).press({ key: 'fail' })).rejects.toThrow('boom')
  })

  test("a handler's calls are made for the person", async ($, on) => {
    on('store.get', (_, __, next) => ({ value: next.origin }))
    await (await mount($)).press({ key: 'call' })
    expect(await heard($)).toMatchObject([{ plugin: 'subject', isByPerson: true }])
  })

  test('$.ui.press reaches what $.ui.render drew, and needs to be told which of two', async $ => {
    await $.ui.render({ ...SITE, props: { title: 'first' } } as any)
    expect(await $.ui.press({ plugin: 'subject', key: 'go' })).toEqual({ element: 'go' })
    await mount($, { surface: 'desktop' })
    await expect($.ui.press({ plugin: 'subject', key: 'go' })).rejects.toThrow('go')
    await $.ui.press({ plugin: 'subject', key: 'go', surface: 'desktop' })
    expect((await heard($)).map(([, e]) => e.surface)).toEqual(['terminal', 'desktop'])
  })
})

describe('redraws', () => {
  test('an invalidate is followed at the next read, once', async $ => {
    const ui = await mount($)
    await tell($, 'invalidate')
    await tell($, 'invalidate')
    expect(await draws($)).toBe(1)
    await ui.drawn()
    await tell($, 'invalidate another')
    await ui.drawn()
    expect(await draws($)).toBe(2)
  })

  test('a write redraws only what read that value', async $ => {
    const ui = await mount($)
    await tell($, 'write unread')
    expect(await shown(ui)).toBe('first ')
    await tell($, 'write read')
    expect(await shown(ui)).toBe('first 1')
    expect(await draws($)).toBe(2)
  })

  test('a hook that answers ui.invalidate keeps the drawing as it is', async ($, on) => {
    on('ui.invalidate', () => ({ value: undefined }))
    const ui = await mount($)
    await tell($, 'invalidate')
    await ui.drawn()
    expect(await draws($)).toBe(1)
  })

  test('a render hook cannot write state', async $ => {
    await tell($, 'writes')
    await mount($)
    expect(await heard($)).toEqual(['refused'])
  })

  test('redraw keeps the props that it was last given', async $ => {
    const ui = await mount($)
    await ui.redraw({ title: 'second' })
    await ui.redraw()
    expect(await shown(ui)).toBe('second ')
  })

  test('after a refused tree every read rejects, until a good one is drawn', async $ => {
    const ui = await mount($)
    await tell($, 'bad')
    await expect(ui.redraw()).rejects.toThrow()
    await expect(ui.drawn()).rejects.toThrow()
    await tell($, 'good')
    await ui.redraw()
    expect(await shown(ui)).toBe('first ')
  })
})

describe('mounts', () => {
  test('an instance is mounted once on each surface', async $ => {
    const ui = await mount($)
    await expect(mount($)).rejects.toThrow('main')
    await mount($, { surface: 'desktop' })
    await ui.unmount()
    await expect(ui.unmount()).rejects.toThrow()
    await mount($)
  })

  test('a target needs a plugin, a surface, a component and props', async $ => {
    for (const wrong of [{ plugin: undefined }, { surface: 'paper' }, { component: 'Sidebar' }, { props: undefined }]) {
      await expect(mount($, wrong)).rejects.toThrow()
    }
  })

  test('the kit opens no panes', async $ => {
    await mount($)
    expect((await tell($, 'open')).heard).toEqual([expect.stringContaining('ui.open')])
  })
})
