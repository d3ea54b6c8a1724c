import { expect, test } from 'vitest'
import { loadConfiguration } from '../../src/config/load.ts'
import { commands } from '../support/project.ts'
import { codesOf, commandsOf, guard } from './support.ts'

const load = (...settings) => loadConfiguration({ settings })

test.each([
  ['an unknown type', { type: 'shell', command: 'x' }, '"type"'],
  ['no command', { type: 'command' }, '"command" of this command handler is missing'],
  ['a timeout in quotes', { type: 'command', command: 'x', timeout: '5' }, 'must be a number'],
  ['an unknown shell', { type: 'command', command: 'x', shell: 'zsh' }, '"bash", "powershell"'],
  ['half a URL', { type: 'http', url: '/check' }, 'a whole URL'],
  ['a list of headers', { type: 'http', url: 'http://localhost', headers: ['a'] }, 'must be an object'],
])('a handler with %s is reported, and its neighbour runs but cannot allow', (_what, broken, cause) => {
  const { handlers, problems } = load({ hooks: { PreToolUse: commands('near', broken) } }, guard('far'))
  expect(handlers).toMatchObject([
    { command: 'near', mayAllow: false },
    { command: 'far', mayAllow: true },
  ])
  expect(problems).toMatchObject([{ code: 'invalid-handler', message: expect.stringContaining(cause) }])
})

test('a broken handler at an event that decides nothing leaves allows alone', () => {
  const { handlers } = load({ hooks: { PreToolUse: commands('x'), PostToolUse: commands({}) } })
  expect(handlers).toMatchObject([{ mayAllow: true }])
})

test.each([
  [
    'a handler without its group',
    { hooks: { Stop: [{ type: 'command', command: 'x' }] } },
    'invalid-handler',
  ],
  ['a group without its list', { hooks: { Stop: commands('x')[0] } }, 'invalid-handler'],
  ['events outside "hooks"', { Stop: commands('x') }, 'misplaced-hooks'],
  ['"hooks" twice over', { hooks: guard('x') }, 'misplaced-hooks'],
  ['a misspelt "hooks"', { Hooks: { Stop: commands('x') } }, 'unknown-field'],
])('%s is reported', (_what, settings, code) => {
  const configuration = load(settings)
  expect(configuration.handlers).toEqual([])
  expect(codesOf(configuration)).toEqual([code])
})

test('unknown events and fields are warnings that name the near miss', () => {
  const group = { matchers: 'Bash', hooks: [{ type: 'command', command: 'x', timout: 5 }] }
  const configuration = load({ hooks: { pre_tool_use: commands('lost'), Stop: [group] } })
  expect(commandsOf(configuration)).toEqual(['x'])
  expect(configuration.problems).toMatchObject([
    { code: 'unknown-hook-event', severity: 'warning', fix: 'Write "PreToolUse".' },
    { code: 'unknown-field', severity: 'warning', fix: 'Write "matcher".' },
    { code: 'unknown-field', severity: 'warning', fix: 'Write "timeout".' },
  ])
})

test('an empty command draws a warning', () => {
  expect(codesOf(load(guard(' ')))).toEqual(['nothing-declared'])
})

test('notes, and settings that are not about hooks, draw no warning', () => {
  const Stop = [{ id: 'a', description: 'b', hooks: [{ type: 'command', command: 'x', _note: 'c' }] }]
  expect(load({ $schema: 'x', model: 'x', permissions: {}, hooks: { '//': 'd', Stop } }).problems).toEqual([])
})

test('a type that the event does not take is set aside with the reason', () => {
  const configuration = load({ hooks: { SessionStart: commands({ type: 'http', url: 'http://localhost' }) } })
  expect(configuration.disabled).toMatchObject([{ why: 'SessionStart takes no http handlers' }])
  expect(codesOf(configuration)).toEqual(['handler-type-unsupported'])
})

test('mcp_tool reads "arguments" only when "input" is absent', () => {
  const call = { type: 'mcp_tool', server: 's', tool: 't', arguments: { from: 'arguments' } }
  const { handlers } = load({ hooks: { Stop: commands(call, { ...call, input: { from: 'input' } }) } })
  expect(handlers.map(({ input }) => input.from)).toEqual(['arguments', 'input'])
})
