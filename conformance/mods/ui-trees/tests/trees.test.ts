import { describe, expect, test } from 'claude-code/testing'
import { screens } from '../hooks/screens'

const OWN = { plugin: 'subject' }

const mount = ($: any, title: string, surface = 'terminal', component = 'Pane') =>
  $.ui.mount({ plugin: 'subject', surface, component, props: { title } })
const draw = async ($: any, title: string, surface?: string) => (await mount($, title, surface)).drawn()

test('constructors flatten children and leave out what is absent', async $ => {
  expect(await draw($, 'bare')).toEqual({
    type: 'Box',
    part: OWN,
    children: [{ type: 'Text' }, '0', '', { type: 'Box', props: { flexDirection: 'column' }, children: ['a'] }],
  })
})

test('h takes the name of an element, and a number as the key of a Box', async $ => {
  expect((await draw($, 'stringTag')).props).toEqual({ key: '3', gap: 1 })
})

test('a Button takes its key from its label, and its label from its children', async $ => {
  const buttons = await (await mount($, 'buttons')).findAll({ type: 'Button' })
  expect(buttons.map(({ props, text, children }) => [props, text, children.length])).toEqual([
    [{ key: 'Yes', label: 'Yes' }, 'Yes', 0],
    [{ key: 'No', label: 'No', hotkey: 'n', plain: true }, 'No', 0],
    [{ key: 'row', label: 'ab' }, 'ab', 2],
    [{ key: 'card', label: 'a b' }, 'a b', 1],
  ])
})

test('find reads the text that each leaf shows', async $ => {
  const ui = await mount($, 'leaves')
  expect((await ui.findAll({})).map(one => one.text)).toEqual(['Adasitelet a*hi*', 'Ada', '', 'site', 'let a', '*hi*'])
  expect((await ui.find({ text: /^let/g })).type).toBe('Code')
  expect((await ui.find({ key: 'pick' })).props.options).toEqual([{ value: 'a', label: 'A' }])
  expect(await ui.find({ type: 'Input', text: 'Name' })).toBeUndefined()
})

test('what belongs to a plugin is stamped with its name', async $ => {
  expect((await draw($, 'stamps')).children).toMatchObject([{ group: OWN }, { raster: OWN }, { image: OWN }])
  expect((await draw($, 'leaves')).children).toMatchObject([{ press: OWN }, { press: OWN }, {}, {}, { part: OWN }])
})

describe('each surface is handed what it can draw', () => {
  test('an element that it lacks is a fragment', async $ => {
    expect(await draw($, 'svg')).toMatchObject({ type: 'Box', children: [] })
    expect((await draw($, 'svg', 'desktop')).type).toBe('Svg')
  })

  test('a remote surface gets both spellings of a weight', async $ => {
    const weights = async surface => (await draw($, 'weights', surface)).children.map(one => one.props)
    expect(await weights('terminal')).toEqual([{ bold: true }, { weight: 'bold' }, { bold: true, weight: 'regular' }])
    expect(await weights('desktop')).toEqual([
      { bold: true, weight: 'semibold' },
      { bold: true, weight: 'bold' },
      { weight: 'regular' },
    ])
  })

  test('a link that it would not open is text', async $ => {
    const types = async surface => (await draw($, 'links', surface)).children.map(one => one.type)
    expect(await types('terminal')).toEqual(['Link', 'Text'])
    expect(await types('desktop')).toEqual(['Text', 'Text'])
  })

  test('an unknown border is left out, and only the terminal scrolls a Box', async $ => {
    expect((await draw($, 'border')).props).toEqual({ overflowY: 'scroll' })
    expect((await draw($, 'border', 'desktop')).props).toEqual({})
  })

  test('a diff with no hunks is plain code', async $ => {
    expect((await draw($, 'diffs')).children.map(one => one.props.format)).toEqual(['diff', undefined])
  })

  test('a Progress is Box and Text, except on mobile', async $ => {
    expect(await (await mount($, 'progress')).find({})).toMatchObject({ type: 'Box', text: 'Build 99%' })
    expect(await draw($, 'progress', 'mobile')).toEqual({ type: 'Progress', props: { label: 'Build', value: 0.999 } })
    expect((await draw($, 'running')).type).toBe('Progress')
    expect((await draw($, 'running', 'desktop')).type).toBe('Text')
  })

  test('text past 100,000 characters is cut', async $ => {
    const [first, second] = await (await mount($, 'long')).findAll({ type: 'Text' })
    expect(first.text.lastIndexOf('aa')).toBe(99_998)
    expect(second.text).toBe('')
  })
})

test('32 levels are drawn, and a border may go around what is beneath', async $ => {
  expect((await draw($, 'deepest')).type).toBe('Box')
  expect((await draw($, 'wrapped')).children).toEqual([{ type: 'engine', ref: 1 }])
})

describe('a mount rejects', () => {
  for (const title of Object.keys(screens({}, undefined)).filter(name => name.includes(' '))) {
    test(title, async $ => {
      await expect(mount($, title)).rejects.toThrow(/subject/)
    })
  }

  test('a Button where none is drawn', async $ => {
    await expect(mount($, 'button', 'terminal', 'BesidePrompt')).rejects.toThrow(/subject/)
  })

  test('a dialog without what is beneath', async $ => {
    await expect(mount($, 'button', 'terminal', 'AskUserQuestion')).rejects.toThrow(/subject/)
  })
})

test('a refused tree gives way to a hook beneath', async ($, on) => {
  on('ui.render', () => ({ type: 'Text', children: ['beneath'] }))
  expect((await draw($, 'an unknown prop')).children).toEqual(['beneath'])
})
