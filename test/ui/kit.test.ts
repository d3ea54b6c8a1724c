import { expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { makePlugin } from '../support/project.ts'

const MOUNT = "await $.ui.mount({ plugin: 'subject', surface: 'terminal', component: 'Pane', props: {} })"

function runTest(register, body = MOUNT) {
  const source = `import { test } from 'claude-code/testing'\ntest('draws', async ($, on) => { ${body} })`
  return hookchain(['test', makePlugin('subject', { register, files: { 'draws.test.ts': source } })])
}

test.each([
  [
    'a Button with no handler',
    on => on('ui.render', ($, e) => $.ui.resolve(e).Button({ label: 'Go' })),
    'without `onPress`',
  ],
  [
    'a prop of the wrong kind',
    on => on('ui.render', ($, e) => $.ui.resolve(e).Code({ source: 1 })),
    '`source`',
  ],
  ['a handler on a Box', on => on('ui.render', ($, e) => $.ui.resolve(e).Box({ onClick() {} })), '`onClick`'],
  ['text alone', on => on('ui.render', () => 'text'), 'not an element'],
])('a ui.render hook that draws %s fails the test', async (_name, register, reason) => {
  const { code, stdout } = await runTest(register)
  expect([code, stdout]).toEqual([1, expect.stringContaining(reason)])
})

test('one whose .catch answers does not', async () => {
  const register = on => on('ui.render', () => 'text').catch((_$, e, next) => next(e))
  expect((await runTest(register)).code).toBe(0)
})

test('a timer whose periods a test ends at once does not hold up a mount', async () => {
  const register = on =>
    on('ui.render', ($, e, next) => {
      $.clock.every(1000, () => {})
      return next(e)
    })
  expect((await runTest(register, `on('clock.every', () => ({ value: undefined })); ${MOUNT}`)).code).toBe(0)
})
