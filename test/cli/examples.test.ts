import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { makeFolder } from '../support/project.ts'

const pathOf = path => fileURLToPath(new URL(`../../${path}`, import.meta.url))

async function node(script) {
  const env = { PATH: process.env.PATH, HOME: makeFolder() }
  return (await promisify(execFile)(process.execPath, [pathOf(script)], { env })).stdout
}

async function outcomeOf(plugin, ...args) {
  const { stdout } = await hookchain(['run', ...args, '--plugin', pathOf(`examples/${plugin}`), '--json'])
  return JSON.parse(stdout).outcome
}

test('the demo refuses rm -rf and lets ls through, with each kind of hook', async () => {
  const verdicts = (await node('scripts/demo.js')).match(/^[✓✗] \w+/gm)
  expect(verdicts).toEqual(['✗ Refused', '✓ Went', '✗ Refused', '✓ Went'])
})

test('embed.js passes, redacts and refuses', async () => {
  expect(await node('examples/embed.js')).toMatch(/README\.md[^$]*TOKEN=\[redacted\][^$]*No rm -rf here/)
})

test.each(['no-rm-rf', 'redact-secrets', 'loop-breaker'])('the tests of %s pass', async name => {
  const { code, stdout } = await hookchain(['test', pathOf(`examples/${name}`)])
  expect(code, stdout).toBe(0)
})

test.each([
  ['.env', 'deny'],
  ['src/../.git/config', 'deny'],
  ['package-lock.json', 'ask'],
  ['.env.example', null],
])('protect-files on %s: %s', async (file, decision) => {
  expect(await outcomeOf('protect-files', 'PreToolUse', 'tool=Edit', `file_path=${file}`)).toMatchObject({
    decision,
    errors: 0,
  })
})

test.each([
  ['exit 1', true],
  ['exit 0', false],
])('green-before-done with tests that %s', async (script, blocked) => {
  const cwd = makeFolder({ 'package.json': { scripts: { test: script } }, '.npmrc': 'update-notifier=false' })
  expect(await outcomeOf('green-before-done', 'Stop', '--cwd', cwd)).toMatchObject({ blocked, errors: 0 })
})
