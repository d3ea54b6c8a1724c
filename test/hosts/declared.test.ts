import { expect, test } from 'vitest'
import { EVENTS } from '../../src/events/table.ts'
import { HOSTS } from '../../src/hosts/declared.ts'
import { hookchain } from '../support/cli.ts'
import { commands, makePlugin } from '../support/project.ts'

test.each(Object.keys(HOSTS))('%s declares only real events, and check --host knows it', async host => {
  expect(Object.keys(EVENTS)).toEqual(expect.arrayContaining(HOSTS[host].events))

  const register =
    'export const register = on => {\n  on("tool.call", ($, e, next) => next(e))\n  on("prompt.mention", ($, e, next) => next(e))\n}'
  const plugin = makePlugin('guard', {
    register,
    hooks: { PreToolUse: commands('true'), TeammateIdle: commands('true') },
  })
  const { stdout } = await hookchain(['check', plugin, '--host', host, '--json'])
  expect(JSON.parse(stdout).problems.filter(({ code }) => code === 'event-not-raised')).toEqual(
    [
      { file: `${plugin}/hooks/hooks.json`, message: expect.stringContaining('TeammateIdle') },
      { file: `${plugin}/hooks/register.js`, line: 3 },
    ].map(found => expect.objectContaining(found)),
  )
})
