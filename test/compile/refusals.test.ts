import { mkdirSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { compileMod } from '../../src/mods/compile/index.ts'
import { makeFolder } from '../support/project.ts'
import { compile, inHook, inRegister, inStep, problemsOf } from './support.ts'

const PASS = '($, e, next) => next(e)'
const LIBRARY = "import { atom, read } from 'claude-code'"
const second = text => `export const register = () => {}\n${text}`
const places = problems => problems.map(({ code, file, line }) => `${code} ${basename(file)}:${line}`)

/** By code: what is wrong, a module with the fault on line 2, and its other files. */
const REFUSED = {
  'scan-dollar': [
    ['an alias', inHook('const api = $')],
    ['destructuring', inHook('const { fs } = $')],
    ['storing it', inHook('e.keep({ $ })')],
    ['assigning to it', inHook('$ = 1')],
    ['a noun as a value', inHook('const fs = $.fs')],
    ['a method as a value', inHook('if ($.fs.read) e.go()')],
    ['a computed noun', inHook("$['fs'].read('a')")],
    ['a computed method', inHook("$.fs[e.how]('a')")],
    ['an optional access', inHook("$?.fs.read('a')")],
    ['an optional call', inHook("$.fs.read?.('a')")],
    ['a constructor argument', inHook('new Thing($)')],
    ['a fault in a handler', inRegister(`on('tool.call', ${PASS}).catch(api => [api])`)],
    ['a noun of what engine.create built', inStep('const built = await next(e); return { a: built.fs }')],
  ],
  'scan-handover': [
    ['a built-in', inHook('Object.keys($)')],
    ['an inner function', inHook('const inner = api => 1; inner($)')],
    ['an inner function that hides a top-level one', inHook('const f = a => 1; f($)', 'function f(a) {}')],
    ['a let', inHook('f($)', 'let f = api => 1')],
    ['a function that is reassigned', inHook('f($)', 'function f(api) {}; f = String')],
    ['a spread beside it', inHook('f(...e.list, $)', 'function f(a, b) {}')],
    ['an imported arrow', inHook('f($)', "import { f } from './f'"), { 'f.ts': 'export const f = api => 1' }],
    ['on, to an inner function', inRegister('const add = to => {}; add(on)')],
  ],
  'scan-parameter': [
    ['a pattern for $', inRegister("on('tool.call', ({ fs }) => 1)")],
    ['a default', inRegister("on('tool.call', ($, e = {}) => 1)")],
    ['a rest', inRegister("on('tool.call', ($, ...rest) => 1)")],
    ['arguments', inRegister("on('tool.call', function () { return (() => arguments[0])() })")],
    [
      'a rest in a helper',
      "\nfunction f(...all) {} export const register = on => on('tool.call', $ => f($))",
    ],
    ['a pattern for on', '\nexport function register({ call }) {}'],
  ],
  'scan-shadowed': [
    ['$', inHook('e.list.map($ => 1)')],
    ['$ by another name', inRegister("on('tool.call', (_, e) => e.list.map((_, index) => index))")],
    ['next', inHook('for (const next of e.list) e.use()')],
    ['on', inHook('try { e.go() } catch ({ on }) {}')],
  ],
  'scan-on': [
    ['an alias', inRegister('const hook = on')],
    ['a const for the event', inRegister(`on(EVENT, ${PASS})`, "const EVENT = 'tool.call'")],
    ['a spread', inRegister("on('tool.call', ...options.rest)")],
    ['no hook', inRegister("on('tool.call')")],
  ],
  'scan-hook': [
    ['the result of a call', inRegister("on('tool.call', make())")],
    ['a function named inside register', inRegister(`const hook = ${PASS}; on('tool.call', hook)`)],
    ['a member', inRegister("on('tool.call', hooks.guard)")],
    ['a handler made by a call', inRegister(`on('tool.call', ${PASS}).catch(make())`)],
  ],
  'scan-catch': [
    ['a second one', inRegister(`on('tool.call', ${PASS}).catch(() => 1).catch(() => 2)`)],
    ['no handler', inRegister(`on('tool.call', ${PASS}).catch()`)],
    ['a kept registration', inRegister(`const kept = on('tool.call', ${PASS})`)],
    ['one returned by a nested arrow', inRegister(`[1].forEach(n => on('tool.call', { n }, ${PASS}))`)],
    ['one kept through a helper', inRegister('const kept = add(on)', 'function add(on) {}')],
    ['one on engine.create', inRegister(`on('engine.create', ${PASS}).catch(() => 1)`)],
  ],
  'scan-stream': [
    ['a plain hook on turn.step', inRegister(`on('turn.step', ${PASS})`)],
    ['a plain handler', inRegister("on('process.spawn', async function* () {}).catch(() => 1)")],
    ['a generator on tool.call', inRegister("on('tool.call', async function* () {})")],
    ['a generator on a glob', inRegister("on('turn.*', async function* () {})")],
  ],
  'scan-next': [
    ['an alias', inHook('const go = next')],
    ['an assignment', inHook('e.box.go = next')],
    ['next.to as a value', inHook('e.keep(next.to)')],
    ['next.to destructured', inRegister("on('tool.call', ($, e, { to }) => 1)")],
    ['a rest of next', inHook('const { ...all } = next')],
    ['a computed member', inHook('next[e.how](e)')],
    ['a computed tier', inHook('next.to(e, e.tier)')],
    ['prepend as a tier', inHook("next.to(e, 'prepend')")],
    ['dropping what engine.create built', inStep('await next(e); return {}')],
    ['passing it on', inStep('const built = await next(e); return Object.assign({}, built)')],
    ['keeping it in a let', inStep('let built = await next(e); return built')],
  ],
  'scan-name': [
    ['a const at $.env', inHook('$.env.get(NAME)', "const NAME = 'A'")],
    ['a computed key', inHook("$.state.get({ plugin: 'p', key: e.key })")],
    ['an unknown spread', inHook("$.state.get({ plugin: 'p', key: 'k', ...e })")],
    ['a rewritten reference', inHook('$.state.get(R)', "const R = { plugin: 'p', key: 'k' }; R.key = 'j'")],
    ['a reference that is itself', inHook('$.state.get(R)', 'const R = { ...R }')],
    [
      'an atom that no hook uses',
      second(`${LIBRARY}; export const make = key => atom({ plugin: 'p', key })`),
    ],
    ['a computed lasts', inHook("$.state.set({ plugin: 'p', key: 'k' }, 1, { lasts: e.lasts })")],
  ],
  'scan-client': [
    ['a computed module', inHook('e.draw(<e.Client module={e.path} />)')],
    ['a spread after it', inHook('Client({ module: "./c.ts", ...e })'), { 'c.ts': 'export default 1' }],
    ['no component', inHook('e.draw(<Client module="./c.ts" />)'), { 'c.ts': 'export const draw = 1' }],
  ],
  'scan-register': [
    ['a re-export', "\nexport { register } from './r'", { 'r.ts': 'export function register() {}' }],
    ['the result of a call', '\nexport const register = make()'],
  ],
  'import-refused': [
    ['a package', second("import 'lodash'")],
    ['a Node module', second("export * from 'node:fs'")],
    ['the test kit', second("import 'claude-code/testing'")],
    ['import()', inHook("await import('./later')"), { 'later.ts': '' }],
    ['JSON', second("import './data.json'"), { 'data.json': '{}' }],
  ],
  'import-not-found': [
    ['an import', second("import './nowhere'")],
    ['a path through a file', second("import './register.tsx/more'")],
    ['a Client module', inHook('e.draw(<Client module="./nowhere.tsx" />)')],
  ],
  'import-missing-export': [
    ['a name', second("import { b } from './a'; b()"), { 'a.ts': 'export const a = 1' }],
    ['a default', second("import a from './a'; a()"), { 'a.ts': 'export const a = 1' }],
    ['a re-exported type', second("export { T } from './a'"), { 'a.ts': 'export type T = 1' }],
    ["a name of 'claude-code'", second("import { signal } from 'claude-code'; signal()")],
    ['a re-export of itself', second("export { loop } from './register'")],
  ],
  'source-syntax': [
    ['after text outside ASCII', `// ${'é😀'.repeat(40)}\nconst = 1\n\n\n`],
    ['a decorator', second('class A { @logged run() {} }')],
    ['brackets that would overflow the compiler', second(`x = ${'['.repeat(90_000)}${']'.repeat(90_000)}`)],
    ['a chain that would', second(`x = ${'a => '.repeat(90_000)}1`)],
  ],
  'source-too-large': [['a file', second("import './big'"), { 'big.ts': ' '.repeat(2 ** 20 + 1) }]],
}

describe.each(Object.entries(REFUSED))('%s', (code, cases) => {
  test.each(cases.map(([what, source, files]) => ({ what, source, files })))('$what', ({ source, files }) => {
    const problems = problemsOf(() => compile(source, files))
    expect(places(problems)).toEqual([`${code} register.tsx:2`])
    expect(problems[0]).toMatchObject({
      plugin: 'subject',
      severity: 'error',
      fix: expect.stringMatching(/\.$/),
    })
  })
})

test('every problem is listed, each in the file that has it', () => {
  const source = inHook('const api = $; help($)', "import { help } from './help'\nimport 'lodash'")
  const files = { 'help.ts': 'type A = {\n  a: 1\n}\nexport function help(api) {\n  return api.fs\n}' }
  expect(places(problemsOf(() => compile(source, files)))).toEqual([
    'scan-dollar help.ts:5',
    'scan-dollar register.tsx:2',
    'import-refused register.tsx:5',
  ])
})

test('a file that does not parse is the only one blamed', () => {
  const source = inHook('help($)', "import { help } from './help'")
  const problems = problemsOf(() => compile(source, { 'help.ts': '\n\nexport function help( {' }))
  expect(places(problems)).toEqual(['source-syntax help.ts:3'])
})

test('a default export alone is explained', () => {
  const [problem] = problemsOf(() => compile('export default on => {}'))
  expect(problem).toMatchObject({ code: 'scan-register', message: expect.stringContaining('default export') })
})

test('a module past 8 MiB is refused at the import that passes the limit', () => {
  const names = [...'abcdefghi']
  const files = Object.fromEntries(names.map(name => [`${name}.ts`, ' '.repeat(1_000_000)]))
  const source = second(names.map(name => `import './${name}'`).join('\n'))
  expect(places(problemsOf(() => compile(source, files)))).toEqual(['source-too-large register.tsx:10'])
})

test('an entry that is missing is named', () => {
  const root = makeFolder()
  const problems = problemsOf(() => compileMod({ name: 'subject', root, entry: join(root, 'gone.ts') }))
  expect(places(problems)).toEqual(['source-unreadable gone.ts:0'])
})

describe("the plugin's folder", () => {
  function compileImporting(specifier, folder = 'plugin') {
    const outer = makeFolder({
      'secret.ts': '',
      'plugin-two/near.ts': '',
      'plugin/own.ts': '',
      'plugin/register.ts': second(`import '${specifier}'`),
    })
    mkdirSync(join(outer, 'plugin/links'))
    symlinkSync(join(outer, 'secret.ts'), join(outer, 'plugin/links/out.ts'))
    symlinkSync(join(outer, 'plugin/own.ts'), join(outer, 'plugin/links/in.ts'))
    symlinkSync(join(outer, 'plugin'), join(outer, 'linked'))
    symlinkSync(outer, join(outer, 'plugin/links/up'))
    const root = join(outer, folder)
    return places(problemsOf(() => compileMod({ name: 'subject', root, entry: join(root, 'register.ts') })))
  }

  test.each(['../secret', '../plugin-two/near', './links/out', './links/up/secret'])(
    '%s is outside it',
    specifier => {
      expect(compileImporting(specifier)).toEqual(['import-refused register.ts:2'])
    },
  )

  test('a link within it is followed, and it may itself be a link', () => {
    expect([compileImporting('./links/in'), compileImporting('./own', 'linked')]).toEqual([[], []])
  })
})
