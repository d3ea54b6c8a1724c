import { basename } from 'node:path'
import { describe, expect, test } from 'vitest'
import { EVENTS } from '../../src/events/table.ts'
import { compile, inHook, inRegister, inStep, problemsOf, run } from './support.ts'

const PASS = '($, e, next) => next(e)'
const READ = "api.fs.read('a')"
const LIBRARY = "import { atom, derive, memberOf, read, update as change } from 'claude-code'"
const usesOf = (source, files) => compile(source, files).scan.uses
const name = key => ({ plugin: 'p', key })

describe('what looks like a refusal and loads, with its call found', () => {
  test.each([
    ['any parameter name', inRegister(`on(\`tool.call\`, api => ${READ})`)],
    ['a closure', inHook("e.list.map(() => () => $.fs.read('a'))")],
    ['casts', inHook("($ as any).fs!.read('a')?.then(String)")],
    ['a top-level const', inHook('f(1, $)', `const f = (n, api, ...rest) => ${READ}`)],
    ['recursion', inHook('f($)', `function f(api) { f(api); ${READ} }`)],
    [
      'an overloaded function',
      inHook('f($)', `function f(a: 1): void\nfunction f(this: void, api) { ${READ} }`),
    ],
    [
      'a function behind export *',
      inHook('f($)', "import { f } from './all'"),
      { 'all.ts': "export * from './f'", 'f.ts': `export function f(api) { ${READ} }` },
    ],
    [
      'a default export',
      inHook('f($)', "import f from './f'"),
      { 'f.ts': `export default function (api) { ${READ} }` },
    ],
    [
      'an imported hook with an arrow of its own file',
      inRegister("on('tool.call', hook)", "import hook from './hook'"),
      { 'hook.ts': `const f = api => ${READ}\nexport default $ => f($)` },
    ],
    ['a handler', inRegister(`on('tool.call', ${PASS}).catch(api => ${READ})`)],
    ['a hook inside a hook', inHook("on('tool.check', ($, e, next) => $.fs.read('a'))")],
    [
      '$, on and next as keys and labels',
      inHook("on: for (;;) { e.$({ $: 1, next: 2 }); break on }; $.fs.read('a')"),
    ],
    ['$ as another variable elsewhere', inHook("$.fs.read('a')", 'export const twice = $ => [$, $]')],
    ['void $, and $.plugin', inHook('void $; $.fs.read($.plugin.root.trim())')],
    [
      'next passed and read',
      inHook("e.go({ next }, next, next['signal']); const { signal } = next; $.fs.read('a')"),
    ],
    ['arguments of an inner function', inHook("function g() { return arguments }; $.fs.read('a')")],
    ['loops and branches', inRegister(`for (const n of [1]) n ? on('tool.call', { n }, api => ${READ}) : 0`)],
    ['a returned registration', `export const register = on => on('tool.call', api => ${READ})`],
    [
      'a renamed export',
      `function setUp(on) { on('tool.call', api => ${READ}) }\nexport { setUp as register }`,
    ],
    ['an enum for the event', inRegister(`on(E.Call, api => ${READ})`, "enum E { Call = 'tool.call' }")],
    ['a generator on an added noun', inRegister(`on('feed.lines', async function* (api) { ${READ} })`)],
    [
      'what engine.create built',
      inStep(`const api = await next(e); return { ...api, n: { go: () => ${READ} } }`),
    ],
    [
      'type-only imports',
      inHook("$.fs.read('a')", "import type { A } from 'absent'\nimport { type B } from 'node:fs'"),
    ],
    [
      'slips that only a type checker minds',
      inHook("$.fs.read('\\033')", 'type A = 1; type A = 2\nfunction f(a?: A, b: A, c?: A = 1) {}'),
    ],
    ['a long chain in a string', inHook(`$.fs.read('${'a+'.repeat(9000)}')`)],
  ])('%s', (_, source, ...files) => {
    expect(usesOf(source, ...files).calls).toEqual(['fs.read'])
  })
})

test('hooks come in the order that they register, each with its own file and line', () => {
  const { hooks, uses } = compile(
    inRegister(
      `on('turn.start', ${PASS})\nadd(on)\n\non('turn.start', {}, ${PASS})`,
      "import { add } from './add'",
    ),
    { 'add.ts': `interface A {\n}\nexport const add = to => {\n  to('classic.*', ${PASS})\n}` },
  ).scan
  expect(hooks.map(({ pattern, file, line }) => [pattern, basename(file), line])).toEqual([
    ['turn.start', 'register.tsx', 2],
    ['classic.*', 'add.ts', 4],
    ['turn.start', 'register.tsx', 5],
  ])
  expect(uses).toEqual({ events: ['turn.start', 'classic.*'], calls: [] })
})

test('compiledLine is the line that a stack trace gives for the call of on', async () => {
  const program = compile(inRegister(`on('turn.start', { a: 1, b: 2 }, ${PASS}); on(\n'tool.call', ${PASS})`))
  const lines = []
  const { register } = await run(program)
  register(() => lines.push(Number(/register\.tsx:(\d+)/.exec(new Error().stack)[1])))
  expect(program.scan.hooks.map(({ compiledLine }) => compiledLine)).toEqual(lines)
})

test('a generator is wanted exactly on the events that the table says stream', () => {
  const loads = event =>
    !problemsOf(() => compile(inRegister(`on('${event}', async function* () {})`))).length
  const events = Object.keys(EVENTS)
  expect(events.filter(loads)).toEqual(events.filter(event => EVENTS[event].chunk))
})

test('each next.to is listed', () => {
  expect(compile(inHook("if (e.a) next.to(e, 'core')\nnext.to(e, `builtin`)")).scan.bypasses).toMatchObject([
    { tier: 'core', line: 2 },
    { tier: 'builtin', line: 3 },
  ])
})

describe('uses', () => {
  test('calls and variables are sorted, and a function that no hook reaches is left out', () => {
    const body = "$.model.stream(e); $.env.set('B', '1'); $.env.get('Z'); $.env.get(`A`); $.env.get('A')"
    expect(usesOf(inHook(body, "export function idle($) { $.fs.write('a') }"))).toEqual({
      events: ['tool.call'],
      calls: ['env.get', 'env.set', 'model.complete', 'model.stream'],
      env: { reads: ['A', 'Z'], writes: ['B'] },
    })
  })

  test('state is read through consts and spreads', () => {
    const body = "$.state.get({ ...P, key: 'b', id: e.id }); $.state.set(A, 1, { lasts: 'transcript' })"
    expect(
      usesOf(inHook(body, "const P = { plugin: 'p' }, A = { plugin: 'p', key: 'a' } as const")).state,
    ).toEqual({
      reads: [name('b')],
      writes: [name('a')],
      kept: [name('a')],
    })
  })

  test("state is read through the functions of 'claude-code'", () => {
    const atoms = [...'abc'].map(key => `const ${key} = atom({ plugin: 'p', key: '${key}' }, 0)`).join('\n')
    const source = inHook(
      'read($, derive([b], n => n)); change($, memberOf(a, e), n => n)',
      `${LIBRARY}\n${atoms}`,
    )
    expect(usesOf(source)).toEqual({
      events: ['tool.call'],
      calls: ['state.get', 'state.set'],
      state: { reads: [...'abc'].map(name), writes: [name('a')] },
    })
  })

  test.each([
    [
      "$.http.fetch('https://B.test:443/'); $.http.stream(`${BASE}/${e.path}`)",
      ['a.test:8443', 'b.test'],
      [],
    ],
    ['$.http.fetch(`https://a.test${e.rest}`)', [], ['http.fetch']],
    ["$.http.fetch('https://a.test', e.options)", ['a.test'], ['http.fetch']],
    ["$.http.fetch('https://a.test', { socketPath: '/s' })", [], ['http.fetch']],
    [
      "$.audio.play({ url: 'http://[::1]:80/' }); $.audio.play({ asset: 'a' }); $.ui.toast(e.text)",
      ['[::1]'],
      [],
    ],
    ["$.audio.play(e.sound); $.ui.toast(e.text, { place: 'bar' })", [], ['audio.play', 'ui.toast']],
  ])('hosts of %s', (body, named, unread) => {
    expect(usesOf(inHook(body, "const BASE = 'https://a.test:8443'")).hosts).toEqual({ named, unread })
  })

  test('registers lists the names that are spelled, and where one is not', () => {
    const body = "$.command.register({ name: NAME, aliases: ['b'] }); $.tool.register({ name: 't', ...e })"
    expect(usesOf(inHook(body, "const NAME = 'z'")).registers).toEqual({
      command: ['b', 'z'],
      tool: ['t'],
      agent: [],
      unread: ['tool.register'],
    })
  })

  test('a hook that hears a registration may rename it', () => {
    expect(usesOf(inRegister(`on('*', ${PASS})`)).registers.unread).toEqual([
      'agent.register',
      'command.register',
    ])
  })
})

test('Client modules join the program, and one text may mean two files', async () => {
  const draw = 'export const draw = Client => <Client module="./c.tsx" />'
  const program = compile(`export { draw as inner } from './in/draw'\n${draw}\n${inRegister('')}`, {
    'in/draw.tsx': draw,
    'c.tsx': "import './shared'\nexport default () => 1",
    'shared.ts': '',
    'in/c.tsx': 'export const Board = () => 2',
  })
  const entry = await run(program, { h: (_, props) => program.clients[props.module] })
  const paths = program.files.map(({ path }) => path)
  expect([entry.draw(), entry.inner()]).toEqual(
    ['c.tsx', 'in/c.tsx'].map(end => program.entry.replace('register.tsx', end)),
  )
  expect(paths).toEqual(
    expect.arrayContaining([entry.draw(), entry.inner(), expect.stringMatching(/shared\.ts$/)]),
  )
})

test('polyfills are those that any file needs', () => {
  const files = { 'group.ts': 'Object.groupBy([], String)', 'hold.js': '{ using held = null }' }
  expect(compile(inRegister('')).polyfills).toEqual([])
  expect(compile(inRegister('', "import './group'; import './hold'"), files).polyfills).toEqual([
    'group-by',
    'disposal',
  ])
})
