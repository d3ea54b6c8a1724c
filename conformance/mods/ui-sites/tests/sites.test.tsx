import { expect, test } from 'claude-code/testing'

const mount = ($: any, component: string, title = '') =>
  $.ui.mount({ plugin: 'subject', surface: 'terminal', component, props: { title } })
const shown = async (ui: any) => (await ui.find({})).text

const other = {
  name: 'other',
  register(on) {
    on('ui.render', async ($, e, next) => {
      const { Box, Text } = $.ui.resolve(e)
      return <Box><Text>other({e.plugin})</Text>{await next(e)}</Box>
    })
  },
}

const everyone = {
  name: 'everyone',
  tier: 'prepend' as const,
  register(on) {
    on('ui.render', { plugin: '*' }, async ($, e, next) => {
      const { Box, Text } = $.ui.resolve(e)
      return <Box><Text>everyone({e.plugin})</Text>{await next(e)}</Box>
    })
  },
}

test('at most sites the plugins nest', { plugins: [other] }, async $ => {
  const tree = await (await mount($, 'Pane')).drawn()
  expect(tree).toMatchObject({ part: { plugin: 'subject' }, children: [{}, { part: { plugin: 'other' } }] })
})

test('the band asks each plugin for a row, and stacks the rows', { plugins: [other] }, async $ => {
  const ui = await mount($, 'AbovePrompt')
  expect(await shown(ui)).toBe('subject(subject)other(other)')
  expect(await ui.drawn()).toMatchObject({
    props: { flexDirection: 'column' },
    children: [{ part: { plugin: 'subject' } }, { part: { plugin: 'other' } }],
  })
})

test('a plugin that passes has no row, and a lone row is the band', { plugins: [other] }, async $ => {
  expect((await (await mount($, 'AbovePrompt', 'passes')).drawn()).part).toEqual({ plugin: 'other' })
})

test("a matcher with plugin '*' hears every row", { plugins: [everyone] }, async $ => {
  expect(await shown(await mount($, 'AbovePrompt'))).toBe('everyone(everyone)everyone(subject)subject(subject)')
})

test("the test's own hook draws a row of its own", async ($, on) => {
  on('ui.render', (_, e: any) => ({ type: 'Text', children: [`test(${e.plugin})`] }))
  const ui = await mount($, 'AbovePrompt')
  expect(await shown(ui)).toBe('subject(subject)test(test)')
})

test('an AbovePromptList hook reorders the rows and wraps them', { plugins: [other] }, async ($, on) => {
  on('ui.render', { component: 'AbovePromptList' }, async (_, e, next) => {
    const band = await next({ ...e, props: { ...e.props, rows: e.props.rows.toReversed() } })
    return { type: 'Box', children: ['>', band] }
  })
  expect(await shown(await mount($, 'AbovePrompt'))).toBe('>other(other)subject(subject)')
})

test('a hook that names no component does not hear the permission prompt', async $ => {
  expect((await (await mount($, 'Ask')).drawn()).type).toBe('engine')
})

test("keepsBeneath cannot tell when the test's own hook answered", async ($, on) => {
  on('ui.render', () => ({ type: 'Text', children: ['beneath'] }))
  await expect((await mount($, 'Pane')).keepsBeneath()).rejects.toThrow()
})

test("a plugin's component is drawn inside a drawing, with the elements passed to it", async $ => {
  const ui = await mount($, 'Pane', 'cards')
  expect(await shown(ui)).toBe('Cardsaveclose')
  expect((await ui.drawn()).children[1]).toEqual({ type: 'Box', props: {}, children: [] })
  await ui.press({ key: 'save' })
  await ui.press({ key: 'close' })
  expect((await $.attribution.text({ kind: 'pr', text: '' })).text).toBe('savePane refused')
})

test("only a matcher that names plugin hears a plugin's component", { plugins: [everyone, other] }, async $ => {
  expect(await shown(await mount($, 'Pane', 'cards'))).toBe('everyone()everyone(subject)Cardsavecloseeveryone(nobody)')
})

test(
  'an element that a ui.resolve hook leaves out is a fragment, for every plugin but its own',
  {
    plugins: [
      {
        name: 'plain',
        register(on) {
          on('ui.resolve', async ($, e, next) => {
            const { Text, ...others } = (await next(e)) as any
            return others
          })
          on('ui.render', ($, e) => $.ui.resolve(e).Text({ children: 'plain' }))
        },
      },
    ],
  },
  async $ => {
    expect((await (await mount($, 'Pane')).drawn()).children.map(one => one.type)).toEqual(['Box', 'Text'])
  },
)

test('a glob with no matcher hears every row, and the list', async ($, on) => {
  const heard: string[] = []
  on('ui.*', (_, e: any, next) => {
    if (next.event === 'ui.render') heard.push(`${e.component} ${e.plugin}`)
    return next(e)
  })
  await mount($, 'AbovePrompt')
  expect(heard.toSorted()).toEqual(['AbovePrompt subject', 'AbovePrompt test', 'AbovePromptList undefined'])
})
