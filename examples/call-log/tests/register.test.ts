import { expect, test } from 'claude-code/testing'

test('refuses a text that is typed into the pane', async ($, on) => {
  on('tool.call', () => ({ result: 'ran' }))
  const pane = await $.ui.mount({
    plugin: 'call-log',
    surface: 'terminal',
    component: 'Pane',
    requestId: 'calls',
    props: {},
  })
  await pane.input({ key: 'new rule', text: 'publish' })
  expect(await $.tool.call({ tool: 'Bash', command: 'npm publish' })).toEqual({
    deny: '"publish" is blocked.',
  })
  expect(await $.tool.call({ tool: 'Bash', command: 'npm test' })).toEqual({ result: 'ran' })
})
