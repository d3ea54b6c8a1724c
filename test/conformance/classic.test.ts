import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { startSession } from '../support/engine.ts'
import { makeFolder, writeFiles } from '../support/project.ts'

const CASES = fileURLToPath(new URL('../../conformance/classic', import.meta.url))
const files = readdirSync(CASES).filter(name => name.endsWith('.json'))

/** The case with its placeholders filled, in an empty project. */
function prepare(written) {
  const project = makeFolder()
  const filled = JSON.parse(JSON.stringify(written).replaceAll('{{project}}', project))
  const settings = join(writeFiles(makeFolder(), { 'settings.json': filled.settings }), 'settings.json')
  return { ...filled, project, settings, wanted: filled.hookchain ?? filled.expect }
}

function expectOutcome(outcome, { reasonIncludes, ...wanted }) {
  const unordered = value => (Array.isArray(value) ? value.toSorted() : value)
  for (const [key, value] of Object.entries(wanted)) {
    expect(unordered(outcome[key]), key).toEqual(unordered(value))
  }
  if (reasonIncludes !== undefined) expect(outcome.reason).toContain(reasonIncludes)
}

describe.each(files)('%s', file => {
  describe.each(JSON.parse(readFileSync(join(CASES, file), 'utf8')))('$name', written => {
    test('through the library', async () => {
      const { project, settings, event, input, wanted } = prepare(written)
      const { session } = await startSession({ settings }, { cwd: project })
      expectOutcome(await session.dispatch(event, input), wanted)
    })

    test('through hookchain run --json', async () => {
      const { project, settings, event, input, wanted } = prepare(written)
      const flags = ['--settings', settings, '--cwd', project, '--input', '-', '--json']
      const { code, stdout } = await hookchain(['run', event, ...flags], { stdin: JSON.stringify(input) })
      const { outcome } = JSON.parse(stdout)
      expectOutcome(outcome, wanted)
      expect(code).toBe(outcome.blocked || !outcome.continue ? 2 : 0)
    })
  })
})
