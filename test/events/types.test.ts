import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'

test('the public types accept the sample mod and reject each of its marked lines', () => {
  const { status, stdout } = spawnSync('npx', ['tsc', '-p', 'test/events/typed'], { encoding: 'utf8' })
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' })
})
