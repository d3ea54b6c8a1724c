import { spawn } from 'node:child_process'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, onTestFinished, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { makeFolder, makePlugin, writeFiles } from '../support/project.ts'

const kit = (...lines) =>
  ["import { describe, expect, test } from 'claude-code/testing'", ...lines].join('\n')
const PASSING = kit("test('passes', () => {})")
const MIXED = kit(
  "describe('group', () => {",
  "  test('good', () => expect(1).toBe(1))",
  "  test('bad', () => {",
  '    expect({ n: 1 }).toEqual({ n: 2 })',
  '  })',
  '})',
)

const plugin = (files, register = 'export const register = () => {}') =>
  makePlugin('subject', { register, files })
const untimed = text => text.replace(/ \[[\d.]+m?s\]/g, '')

describe('the report', () => {
  test("has Claude Code's lines, and the folder defaults to the current one", async () => {
    const dir = plugin({ 'tests/b.test.tsx': PASSING, 'tests/a b.test.ts': PASSING })
    const { code, stdout, stderr } = await hookchain(['test'], { cwd: dir })
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
    expect(untimed(stdout)).toBe(
      `Testing the mod in ${dir}\n\ntests/a b.test.ts:\n(pass) passes\n\ntests/b.test.tsx:\n(pass) passes\n\n` +
        ' 2 pass\n 0 fail\nRan 2 tests across 2 files.\n',
    )
  })

  test('gives a failure a diff, a code frame and its place', async () => {
    const { code, stdout } = await hookchain(['test', plugin({ 'a.test.ts': MIXED })])
    expect(code).toBe(1)
    expect(untimed(stdout)).toContain(
      '(pass) group > good\n(fail) group > bad\n  AssertionError: expect(received).toEqual()',
    )
    expect(stdout).toContain('  -   n: 2,\n  +   n: 1,\n')
    expect(stdout).toContain('> 5 |     expect({ n: 1 }).toEqual({ n: 2 })')
    expect(stdout).toContain('a.test.ts:5')
  })

  test('points at the line of a failed .resolves', async () => {
    const file = kit(
      "test('late', async () => {",
      '  await expect(Promise.resolve(1)).resolves.toBe(2)',
      '})',
    )
    expect((await hookchain(['test', plugin({ 'a.test.ts': file })])).stdout).toContain('> 3 |')
  })

  test('tells of a hook that was skipped in a passing test', async () => {
    const dir = plugin(
      {
        'a.test.ts': kit(
          "test('passes', async ($, on) => {",
          "  on('attribution.text', () => ({ text: 'end' }))",
          "  await $.attribution.text({ kind: 'pr', text: '' })",
          '})',
        ),
      },
      "export const register = on => {\n  on('attribution.text', () => { throw new Error('boom') })\n}",
    )
    const { code, stdout } = await hookchain(['test', dir])
    expect(code).toBe(0)
    expect(stdout).toMatch(/\(pass\) passes.*\n {2}\w+: .*boom.*\n {4}hooks\/register.js:2 \(subject\)/)
  })

  test('counts a broken file, an empty one and an unhandled rejection as one failure each', async () => {
    const dir = plugin({
      'a.test.ts': 'const x = (',
      'b.test.ts': '',
      'c.test.ts': kit("test('leaks', () => { Promise.reject(new Error('loose')) })"),
    })
    const { code, stdout } = await hookchain(['test', dir])
    expect(code).toBe(1)
    expect(untimed(stdout).match(/^\(.*/gm)).toEqual([
      '(fail) the file did not load',
      '(fail) the file did not load',
      '(pass) leaks',
      '(fail) the file ran to its end',
    ])
  })

  test('stops an endless loop at the timeout and goes on', async () => {
    const file = kit("test('spins', { timeoutMs: 200 }, () => { for (;;); })", "test('next', () => {})")
    const { stdout } = await hookchain(['test', plugin({ 'a.test.ts': file })])
    expect(untimed(stdout).match(/^\(.*/gm)).toEqual(['(fail) spins', '(pass) next'])
    expect(stdout).toContain('endless loop')
  })

  test('sends console output to stderr, and no escape sequence anywhere', async () => {
    const file = kit(
      "test('a\\x1b[2J\\n(pass) b', () => { console.log('hi\\x1b[1m'); throw new Error('\\x1b]0;x\\x07') })",
    )
    const { stdout, stderr } = await hookchain(['test', plugin({ 'a.test.ts': file })])
    expect(stderr).toBe('hi\\u001b[1m\n')
    expect(stdout).not.toContain('\x1b')
    expect(stdout).not.toMatch(/^\(pass\)/m)
  })
})

test('files are found outside node_modules, hidden folders and links', async () => {
  const ignored = ['node_modules/x/a.test.ts', '.hidden/a.test.ts', 'a.test.js', 'a.spec.ts']
  const dir = plugin(
    Object.fromEntries([...ignored, 'a/a.test.ts', 'Z.test.ts'].map(name => [name, PASSING])),
  )
  symlinkSync(dir, join(dir, 'loop'))
  const { files } = JSON.parse((await hookchain(['test', dir, '--json'])).stdout)
  expect(files.map(({ file }) => file)).toEqual(['Z.test.ts', 'a/a.test.ts'])
})

test.each([
  ['a missing folder', () => [join(makeFolder(), 'nope')], 'is not a folder'],
  ['no test files', () => [plugin({})], 'holds no *.test.ts'],
  ['no hooks module', () => [makeFolder({ 'a.test.ts': PASSING })], 'hooks'],
  ['a filter that matches nothing', () => [plugin({ 'a.test.ts': PASSING }), '--filter', 'zzz'], '"zzz"'],
  [
    'two formats on stdout',
    () => [plugin({ 'a.test.ts': PASSING }), '--json', '--junit'],
    'Give --junit a file',
  ],
  ['a folder as the JUnit file', () => ['--junit', plugin({})], 'is a folder'],
])('%s is explained on stderr, with exit code 1', async (_, args, text) => {
  expect(await hookchain(['test', ...args()])).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(text),
  })
})

test('--filter runs the tests whose full name holds the text', async () => {
  const dir = plugin({ 'a.test.ts': MIXED, 'b.test.ts': PASSING })
  const { code, stdout } = await hookchain(['test', dir, '--filter', 'group > go'])
  expect(code).toBe(0)
  expect(stdout).toContain('Ran 1 test across 1 file.')
})

test('--json prints the run as one object', async () => {
  const dir = plugin({ 'a.test.ts': MIXED })
  const { code, stdout } = await hookchain(['test', dir, '--json'])
  const tests = [
    { name: 'group > good', status: 'pass', problems: [] },
    { name: 'group > bad', status: 'fail', error: { file: join(dir, 'a.test.ts'), line: 5 } },
  ]
  expect(code).toBe(1)
  expect(JSON.parse(stdout)).toMatchObject({
    dir,
    passed: 1,
    failed: 1,
    files: [{ file: 'a.test.ts', tests }],
  })
})

test('--junit writes escaped XML to a file beside the text, or alone to stdout', async () => {
  const dir = plugin({ 'a.test.ts': kit(`test('<a> & "b"', () => { throw new Error('x\\0]]>') })`) })
  const { stdout } = await hookchain(['test', '--junit', 'reports/junit.xml'], { cwd: dir })
  const xml = readFileSync(join(dir, 'reports/junit.xml'), 'utf8')
  expect(stdout).toContain(' 1 fail')
  expect(xml).toContain('<testsuites name="hookchain" tests="1" failures="1"')
  expect(xml).toContain('<testcase name="&#60;a&#62; &#38; &#34;b&#34;" classname="a.test.ts"')
  expect(xml).toContain('<failure message="Error: x\ufffd]]&#62;">')
  expect((await hookchain(['test', dir, '--junit'])).stdout).toMatch(/^<\?xml.*<\/testsuites>\n$/s)
})

test('--watch runs again when the mod changes, and outlives a mod that does not load', async () => {
  const answering = text =>
    `export const register = on => { on('attribution.text', () => ({ text: '${text}' })) }`
  const file = kit(
    "test('t', async $ => expect((await $.attribution.text({ kind: 'pr', text: '' })).text).toBe('right'))",
  )
  const dir = plugin({ 'a.test.ts': file }, answering('wrong'))
  const cli = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url))
  const child = spawn(process.execPath, [cli, 'test', dir, '--watch'], { env: { HOME: makeFolder() } })
  onTestFinished(() => child.kill())
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', chunk => {
      output += chunk
    })
  }
  const shows = text => expect.poll(() => output, { timeout: 20_000 }).toContain(text)

  await shows('Watching for changes')
  await shows('(fail) t')
  writeFiles(dir, { 'hooks/hooks.json': {} })
  await shows('error: ')
  writeFiles(dir, {
    'hooks/hooks.json': { modules: ['./register.js'] },
    'hooks/register.js': answering('right'),
  })
  await shows('(pass) t')
})
