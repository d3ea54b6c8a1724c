import { expect, test } from 'claude-code/testing'

const build = { tool: 'Bash', command: 'make' }
const failure = { isError: true, result: 'No rule to make target.' }

test('refuses a call that has used up its attempts', { options: { attempts: 2 } }, async ($, on) => {
  on('tool.call', () => failure)
  expect(await $.tool.call(build)).toMatchObject({ isError: true })
  expect(await $.tool.call(build)).toMatchObject({ isError: true })
  expect(await $.tool.call(build)).toEqual({ deny: 'This call failed 2 times in a row. Try another way.' })
})

test('another call in between starts the count again', { options: { attempts: 1 } }, async ($, on) => {
  on('tool.call', () => failure)
  await $.tool.call(build)
  await $.tool.call({ tool: 'Bash', command: 'cat Makefile' })
  expect(await $.tool.call(build)).toMatchObject({ isError: true })
})
