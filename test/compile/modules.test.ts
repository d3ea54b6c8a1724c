import { writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from 'vitest'
import { compileInline, compileTest } from '../../src/mods/compile/index.ts'
import { mapStack } from '../../src/mods/positions.ts'
import { compileFiles, problemsOf, run } from './support.ts'

const resultOf = async (files, globals) => (await run(compileFiles(files), globals)).default

test('imports resolve with no suffix, with .js for .ts, and to an index', async () => {
  expect(
    await resultOf({
      'main.ts': "import a from './a'\nimport b from './b.js'\nimport c from './c'\nexport default a + b + c",
      'a.ts': "export default 'a'",
      'a.js': "export default 'not this'",
      'b.ts': "export default 'b'",
      'c/index.mjs': "export default 'c'",
    }),
  ).toBe('abc')
})

test('every form of export links', async () => {
  const entry = await run(
    compileFiles({
      'main.ts': `
        import Shape, * as all from './all'
        import { a as first, 'odd name' as odd } from './all'
        export * from './all'
        export * as again from './all'
        export {} from './effect'
        export { first, all, odd, Shape }
        export const { b, c: [d] } = { b: 'own', c: [4] }
        export default async function* () {}
        (() => {})()`,
      'all.ts':
        "export const a = 1, b = 2; const c = 3; export { c as 'odd name' }; export default class Shape {}",
      'effect.ts': 'log.push(1)',
    }),
    { log: [] },
  )
  expect(Object.keys(entry)).toEqual([
    'Shape',
    'a',
    'again',
    'all',
    'b',
    'd',
    'default',
    'first',
    'odd',
    'odd name',
  ])
  expect(entry).toMatchObject({ a: 1, b: 'own', d: 4, first: 1, odd: 3, again: entry.all })
  expect(entry.Shape.name).toBe('Shape')
})

test('an import is live and read-only', async () => {
  const entry = await run(
    compileFiles({
      'main.js':
        "import { n, add } from './via'\nadd()\nexport default n\nexport const set = () => { n = 5 }",
      'via.js': "export * from './count'",
      'count.js': 'let n = 0\nconst add = () => n++\nexport { n, add }',
    }),
  )
  expect(entry.default).toBe(1)
  expect(entry.set).toThrow()
})

test('in a cycle functions are hoisted, and constants arrive when they are set', async () => {
  expect(
    await resultOf({
      'a.ts':
        "import { early, late } from './b'\nconst x = 'x'\nexport { x }\nexport function f() { return 'f' }\nexport default early + late()",
      'b.ts': "import { f, x } from './a'\nexport const early = f()\nexport const late = () => x",
    }),
  ).toBe('fx')
})

test('text that only looks like module syntax is left alone', async () => {
  const text = "\nimport a from './nowhere';\nexport { a };\nexport default import.meta;\n"
  expect(await resultOf({ 'main.ts': `export default \`${text}\`` })).toBe(text)
})

test('a module is strict, has no this, and knows where it is', async () => {
  const program = compileFiles({
    'a b/main.ts': 'export default [(function () { return this })(), import.meta]',
  })
  const { entry } = program
  expect((await run(program)).default).toEqual([
    undefined,
    { url: pathToFileURL(entry).href, dir: dirname(entry), file: entry },
  ])
})

test('a module that throws rejects the import, and its importer does not run', async () => {
  const log = []
  const files = { 'main.ts': "import './bad'\nlog.push(1)", 'bad.ts': "await 0\nthrow new Error('no')" }
  await expect(resultOf(files, { log })).rejects.toThrow('no')
  expect(log).toEqual([])
})

test('built-in modules come from the linker', async () => {
  const program = compileFiles({
    'a.test.ts': "export { test } from 'claude-code/testing'\nexport * from 'claude-code'",
  })
  expect(await run(program, {}, name => ({ test: name, atom: name }))).toMatchObject({
    test: 'claude-code/testing',
    atom: 'claude-code',
  })
})

test('JSX calls h and Fragment', async () => {
  const globals = { h: (...all) => all, Fragment: 'fragment' }
  expect(await resultOf({ 'main.tsx': 'export default <><b x="1">hi</b></>' }, globals)).toEqual([
    'fragment',
    null,
    ['b', { x: '1' }, 'hi'],
  ])
})

test('using disposes in reverse order, when its block throws too', async () => {
  const log = []
  const source = `async function work() {
    using a = { [Symbol.dispose]: () => log.push('a') }, none = null
    await using b = { [Symbol.asyncDispose]: async () => { await 0; log.push('b') } }
    throw 'failed'
  }
  await work().catch(error => log.push(error))`
  await resultOf({ 'main.js': source }, { log, Symbol })
  expect(log).toEqual(['b', 'a', 'failed'])
})

test('the id and the code follow an edit, and only an edit', async () => {
  const first = compileFiles({ 'main.ts': "export { default } from './n'", 'n.ts': 'export default 1' })
  const again = () => compileTest({ root: dirname(first.entry), entry: first.entry })
  expect(again().id).toBe(first.id)
  writeFileSync(first.files[1].path, 'export default 2')
  expect(again().id).not.toBe(first.id)
  expect((await run(again())).default).toBe(2)
})

describe('stack traces', () => {
  const LINES = [
    'type A = {',
    '  a: 1',
    '}',
    'export function fail(é: A) {',
    '',
    "  const n = '😀'; throw new Error(n)",
    '}',
  ]

  test.each([
    ['LF', LINES.join('\n'), 6],
    ['CRLF', LINES.join('\r\n'), 6],
    ['a byte-order mark', `\uFEFF${LINES.join('\n')}`, 6],
    ['a shebang', `\uFEFF#!/usr/bin/env node\n${LINES.join('\n')}`, 7],
  ])("point into the author's files, and nowhere else, with %s", async (_, source, line) => {
    const program = compileFiles({
      'my (mod)/main.ts': "import { fail } from './fail'\n\nfail()",
      'my (mod)/fail.ts': source,
    })
    const error = await run(program).catch(thrown => thrown)
    expect(mapStack(error.stack, program.files).split('\n')).toEqual([
      'Error: 😀',
      `    at fail (${program.files[1].path}:${line}:25)`,
      `    at ${program.entry}:3:1`,
    ])
  })
})

describe('inline plugins', () => {
  const HOOK = "on('tool.call', () => { throw new Error('inline') })"

  test.each([
    `register(on: On) {\n${HOOK} }`,
    `async register(on) {\n${HOOK} }`,
    `'register'(on) {\n${HOOK} }`,
    `register: on => {\n${HOOK} }`,
    `register: async (on) => {\n${HOOK} }`,
    `register: function (on) {\n${HOOK} }`,
    `register: async function named(on) {\n${HOOK} }`,
  ])('%j compiles on its own and keeps its lines in the test file', async member => {
    const suite = compileFiles({ 'a.test.ts': `type On = any\n\nexport default { name: 'a', ${member} }` })
    const source = String((await run(suite)).default.register)
    const program = compileInline({ name: 'a', source, within: suite.files })
    expect(program.scan.hooks).toMatchObject([{ pattern: 'tool.call', file: suite.entry, line: 4 }])
    const hooks = []
    await (await run(program)).register((_, hook) => hooks.push(hook))
    const error = await Promise.resolve()
      .then(hooks[0])
      .catch(thrown => thrown)
    expect(mapStack(error.stack, program.files)).toContain(`${suite.entry}:4:31`)
  })

  test('one is scanned, and blamed at the place that it is given', () => {
    const source = "on => {\non('tool.call', $ => [$]) }"
    expect(problemsOf(() => compileInline({ name: 'a', source, file: '/a.test.ts', line: 7 }))).toMatchObject(
      [{ code: 'scan-dollar', plugin: 'a', file: '/a.test.ts', line: 8 }],
    )
  })
})
