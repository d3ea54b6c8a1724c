import { expect, test } from 'vitest'
import { METHODS } from '../../src/events/methods.ts'
import { rowOf } from '../../src/events/table.ts'

const caller = { plugin: 'notes', tier: 'user', root: '/plugins/notes', cwd: '/project' } as const
const gather = (name, args) => METHODS[name].gather(args, caller)
const answer = (name, args, result) => METHODS[name].unwrap(result, gather(name, args), args)
const origin = { kind: 'plugin', name: 'notes' }

test('every method but prompt.media raises an event of the table', () => {
  const unheard = Object.keys(METHODS).filter(name => !rowOf(METHODS[name].event ?? name))
  expect(unheard).toEqual(['prompt.media'])
})

test.each([
  ['fs.read', ['a/../b/'], { path: '/project/b', as: 'text' }],
  ['fs.read', ['/a//b', 'utf8'], { path: '/a/b', as: 'text' }],
  ['fs.list', [], { path: '/project' }],
  ['fs.write', ['a', { base64: 'eA==' }], { path: '/project/a', text: 'x', base64: 'eA==' }],
  ['store.set', ['k', { a: undefined, n: Number.NaN }], { key: 'k', value: { n: null } }],
  ['settings.read', [{ key: 'model' }], { layers: [] }],
  ['clock.every', [0], { ms: 1 }],
  ['http.fetch', ['/u', { body: { base64: 'eA==' }, other: 1 }], { url: '/u', init: { body: 'x' } }],
  ['http.fetch', ['/u', { body: { base64: '/w==' } }], { url: '/u', init: { body: { base64: '/w==' } } }],
  ['ui.log', [5], { text: '5', to: 'transcript' }],
  ['ui.toast', [undefined, { key: 'k' }], { text: '', key: 'k', isRemoval: true }],
  ['ui.panes', ['ignored'], {}],
  ['prompt.submit', [{ text: 'Go.', origin: { kind: 'composer' } }], { text: 'Go.', wait: false, origin }],
  ['session.send', [{ to: { agentId: 'a' }, text: 'Hi.' }], { to: 'a', text: 'Hi.', origin }],
  [
    'tool.register',
    [{ name: 'sum', description: 'Adds.', other: 1 }],
    { name: 'sum', description: 'Adds.', inputSchema: { type: 'object' } },
  ],
  [
    'model.complete',
    [{ model: 'm', prompt: [{ text: 'a' }, { text: 'b' }] }],
    { model: 'm', prompt: 'ab', promptBlocks: [{ text: 'a' }, { text: 'b' }] },
  ],
])('$.%s with %j', (name, args, e) => {
  expect(gather(name, args)).toStrictEqual(e)
})

test.each([
  ['fs.read', [''], 'path'],
  ['fs.read', ['a', { offset: -1 }], 'offset'],
  ['fs.write', ['a', 5], 'text'],
  ['store.set', ['k', undefined], 'JSON'],
  ['store.set', ['k', 1, { ifVersion: undefined }], 'ifVersion'],
  ['state.set', [{ plugin: 'other', key: 'k' }, 1], 'Only other'],
  ['clock.sleep', ['5'], 'milliseconds'],
  ['process.run', ['ls -l'], 'argv'],
  ['process.run', [[]], 'argv'],
  ['command.register', [{ name: '/hello', description: 'Greets.' }], 'name'],
  ['ui.ask', ['Which?', ['a', 'b', 'c', 'd', 'e']], 'at most 4'],
])('$.%s refuses %j', (name, args, part) => {
  expect(() => gather(name, args)).toThrow(TypeError)
  expect(() => gather(name, args)).toThrow(new RegExp(`^\\$\\.${name}: .*${part}`))
})

test("hooks read the text of a model request's tool results", () => {
  const prompt = [
    { role: 'assistant', content: [{ type: 'tool_use', id: 'i', name: 'Read', input: { path: '.env' } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'i', content: 'KEY=1' }] },
  ]
  expect(gather('model.complete', [{ model: 'm', prompt }]).prompt).toMatch(/path: \.env.*KEY=1/s)
})

test('a question is a tool call, and its answer the chosen label', () => {
  const { tool, questions } = gather('ui.ask', ['Go on?'])
  expect(tool).toBe('AskUserQuestion')
  expect(questions[0].options.map(option => option.label)).toEqual(['Yes', 'No'])
  expect(answer('ui.ask', ['Go on?'], { result: { answers: { 'Go on?': 'No' } } })).toBe('No')
  expect(() => answer('ui.ask', ['Go on?'], { deny: 'Nobody is there.' })).toThrow('Nobody is there.')
})

test('versioned calls need a version in the answer', () => {
  const read = ['k', { isVersioned: true }]
  expect(answer('store.get', ['k'], { value: 1, version: 3 })).toBe(1)
  expect(answer('store.get', read, { value: 1, version: 3 })).toEqual({ value: 1, version: 3 })
  expect(() => answer('store.get', read, { value: 1 })).toThrow('without a version')
  expect(() => answer('store.set', ['k', 1, { ifVersion: 0 }], { value: undefined })).toThrow(
    'without a version',
  )
})

test('a settings key is read from the whole answer', () => {
  expect(answer('settings.read', [{ key: 'model' }], { value: { model: 'opus' } })).toBe('opus')
  expect(answer('settings.read', [{ key: 'toString' }], { value: {} })).toBeUndefined()
})

test('a streamed response gives its body as a chunk and not in its result', () => {
  const result = { value: { status: 200, text: 'hi' } }
  expect(METHODS['http.stream'].chunksOf(result, ['/u', {}, { as: 'bytes' }])).toEqual([{ base64: 'aGk=' }])
  expect(answer('http.stream', ['/u'], result)).toEqual({ status: 200, text: '' })
})
