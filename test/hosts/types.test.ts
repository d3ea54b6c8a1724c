import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from './examples.ts'

test('a hooked agent keeps its types', () => {
  const { stdout, status } = spawnSync(
    join(ROOT, 'node_modules/.bin/tsc'),
    ['-p', join(ROOT, 'test/hosts/typed')],
    { encoding: 'utf8' },
  )
  expect([stdout, status]).toEqual(['', 0])
})
