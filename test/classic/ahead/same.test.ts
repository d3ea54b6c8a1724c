// Runs each script the ordinary way and in an interpreter that was started ahead, and compares all that comes of it.
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { NODE_SCRIPTS } from './node-scripts.ts'
import { PYTHON_SCRIPTS } from './python-scripts.ts'
import { IS_LINUX, startTwins } from './support.ts'

describe.runIf(IS_LINUX).each([
  ['node', NODE_SCRIPTS],
  ['python3', PYTHON_SCRIPTS],
])('a %s hook cannot tell', (_, scripts) => {
  test.each(Object.entries(scripts))('%s', async (_, { handler, input, idleMs = 0, shows, ...options }) => {
    const { compare } = await startTwins(handler, options)
    const { wasAhead, stdout, stderr, why } = await compare({ input, meanwhile: () => sleep(idleMs) })
    expect(wasAhead).toBe(true)
    expect(stdout + stderr + why).toMatch(shows)
  })
})
