import { spawn } from 'node:child_process'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { exampleOn, ROOT } from '../hosts/examples.ts'
import { hookchain } from '../support/cli.ts'
import { makeFolder, writeFiles } from '../support/project.ts'

// A released version wrote this file. It must always open, so it is never edited.
const VERSION_1 = readFileSync(new URL('fixtures/version-1.jsonl', import.meta.url), 'utf8')
const [, REFUSED, CHANGED] = VERSION_1.split('\n')

const log = (text, ...flags) =>
  hookchain(['log', '--data-dir', makeFolder({ 'audit/000001.jsonl': text }), ...flags])
const sessionsIn = ({ stdout }) =>
  stdout
    .split('\n')
    .filter(Boolean)
    .map(line => JSON.parse(line).session)

test('a version-1 log reads as the manual shows', async () => {
  const [shown, summed] = await Promise.all([log(VERSION_1), log(VERSION_1, '--summary')])
  expect(`$ hookchain log\n${shown.stdout}\n$ hookchain log --summary\n${summed.stdout}`).toBe(
    `${exampleOn('audit.md', 'console')}\n`,
  )
  expect(shown.stderr).toBe('')
})

test('the summary counts per hook, also as JSON', async () => {
  expect(JSON.parse((await log(VERSION_1, '--summary', '--json')).stdout)).toMatchObject({
    decisions: 2,
    hooks: [
      { event: 'tool.*', fired: 2, refused: 1, changed: 1, failed: 0 },
      { event: 'classic.PreToolUse', fired: 0, lastMiss: 'matcher `bash` does not match Bash' },
      { event: 'classic.PreCompact', fired: 0 },
    ],
  })
})

test.each([
  [['--refused'], ['s-1']],
  [['--host', 'mcp'], ['s-2']],
  [['-n', '1'], ['s-2']],
  [['-n', '0'], []],
])('%j selects %j', async (flags, sessions) => {
  expect(sessionsIn(await log(VERSION_1, '--json', ...flags))).toEqual(sessions)
})

test('a copy opens as an editor may have saved it', async () => {
  const cwd = makeFolder({ 'my copy.jsonl': `\ufeff${VERSION_1.replaceAll('\n', '\r\n\r\n').trimEnd()}` })
  const read = await hookchain(['log', 'my copy.jsonl', '--json'], { cwd })
  expect([sessionsIn(read), read.stderr]).toEqual([['s-1', 's-2'], ''])
})

test('damaged lines are named, and cost no other line', async () => {
  const torn = fc.integer({ min: 1, max: REFUSED.length - 1 }).map(length => REFUSED.slice(0, length))
  const damage = fc.sample(fc.oneof(torn, fc.json(), fc.string({ unit: 'binary' })), {
    seed: 6,
    numRuns: 200,
  })
  const rows = ['{"version":2}', REFUSED.replace('"steps":[', '"steps":[null,'), ...damage]
  const read = await log(rows.map(row => `${row}\n${CHANGED}\n`).join(''), '--json', '-n', 'all')
  expect(sessionsIn(read)).toEqual(rows.map(() => 's-2'))
  expect(read.stderr).toMatch(/:1: .*newer hookchain.*\n.*:3: .*more lines/s)
})

test.each([[[]], [['--summary']], [['--json']]])('text cannot steer the terminal with %j', async flags => {
  const hostile = (key, value) =>
    typeof value === 'string' && key !== 'type' && key !== 'outcome'
      ? `${value}\u001b[2J\u009b\u202e\nforged`
      : value
  const rows = VERSION_1.trim()
    .split('\n')
    .map(row => JSON.stringify(JSON.parse(row), hostile))
  const { stdout } = await log(rows.join('\n'), ...flags)
  expect(stdout).toContain('forged')
  expect(stdout).not.toMatch(/(?!\n)[\p{Cc}\u202e]|^\s*forged/mu)
})

test('--follow shows lines once they are whole, across files', async () => {
  const dataDir = makeFolder({ 'audit/000001.jsonl': `${REFUSED}\n${CHANGED.slice(0, 50)}` })
  const child = spawn(
    process.execPath,
    [join(ROOT, 'dist/cli.cjs'), 'log', '-f', '--json', '--data-dir', dataDir],
    { env: {} },
  )
  onTestFinished(() => void child.kill())
  const seen = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', chunk => {
      seen[name] += chunk
    })
  }
  await vi.waitUntil(() => seen.stdout, 20_000)
  appendFileSync(join(dataDir, 'audit/000001.jsonl'), `${CHANGED.slice(50)}\n`)
  writeFiles(dataDir, { 'audit/000002.jsonl': `${REFUSED}\n` })
  await vi.waitFor(() => expect(sessionsIn(seen)).toEqual(['s-1', 's-2', 's-1']), 20_000)
  expect(seen.stderr).toBe('')
})

test.each([
  [[], 0, 'No such decision'],
  [['-n', 'many'], 1, 'whole number'],
  [['missing.jsonl'], 1, 'missing.jsonl'],
  [[join(ROOT, 'LICENSE')], 1, 'Skipped'],
])('with %j it exits %i and says why', async (args, exit, reason) => {
  const { code, stdout, stderr } = await hookchain(['log', ...args])
  expect([code, stdout]).toEqual([exit, ''])
  expect(stderr).toContain(reason)
})
