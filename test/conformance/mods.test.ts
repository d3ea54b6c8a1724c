import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'

const SUITE = fileURLToPath(new URL('../../conformance/mods', import.meta.url))

test.each(readdirSync(SUITE))('%s', { timeout: 180_000 }, async folder => {
  const { code, stdout, stderr } = await hookchain(['test', join(SUITE, folder)])
  expect(code, stdout + stderr).toBe(0)
})
