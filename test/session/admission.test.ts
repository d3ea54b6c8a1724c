import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { startSession } from '../support/engine.ts'
import { commands, makePlugin, writeFiles } from '../support/project.ts'
import { bash } from './support.ts'

const ran = () => 'ran'
const says = reason => `echo ${reason} >&2; exit 2`

const judge = (body, name = 'judge') =>
  makePlugin(name, {
    register: `export const register = on => { on('plugin.register', { name: 'judged' }, ($, e, next) => ${body}) }`,
  })
const keeping = (kind, kept) =>
  `next({ ...e, provides: { ...e.provides, ${kind}: e.provides.${kind}.filter(part => ${kept}) } })`

const judged = (parts = {}) =>
  makePlugin('judged', { hooks: { PreToolUse: commands(says('first'), says('second')) }, ...parts })
const register = on => {
  on('tool.call', { command: 'mod' }, () => ({ result: 'from the mod' }))
}

test('a plugin with no module is judged too', async () => {
  const { session, problems } = await startSession({ plugins: [judge("({ refuse: 'Unknown.' })"), judged()] })
  expect(await session.callTool(bash('ls'), ran)).toMatchObject({ result: 'ran' })
  expect(problems).toMatchObject([{ code: 'plugin-refused', message: 'judge refused it: Unknown.' }])
})

test('a mod does not judge a plugin that was admitted before it', async () => {
  const { session } = await startSession({ plugins: [judged(), judge("({ refuse: 'Unknown.' })")] })
  expect((await session.callTool(bash('ls'), ran)).deny).toContain('second')
})

test.each([
  ['with a module', { register }],
  ['without one', {}],
])('a handler that a judge removes from a plugin %s stays out, and the rest run', async (_, parts) => {
  const plugins = [judge(keeping('hooks', "part.command.includes('first')")), judged(parts)]
  const { session, problems, records } = await startSession({ plugins })
  expect((await session.callTool(bash('ls'), ran)).deny).toContain('first')
  expect(records.at(-1).steps).toContainEqual(
    expect.objectContaining({ outcome: 'skipped', why: expect.stringContaining('plugin.register') }),
  )
  expect(problems).toMatchObject([{ code: 'plugin-narrowed', message: 'judge removed 1 of its hooks.' }])
})

test('removing the module leaves the classic guards on', async () => {
  const { session, problems } = await startSession({
    plugins: [judge(keeping('modules', 'false')), judged({ register })],
  })
  expect((await session.callTool(bash('mod'), ran)).deny).toContain('second')
  expect(problems).toMatchObject([{ code: 'plugin-narrowed', message: 'judge removed its module.' }])
})

test('an allow from beneath widens nothing', async () => {
  const plugins = [judge(keeping('hooks', 'false')), judge('({ allow: true })', 'lax'), judged()]
  const { session } = await startSession({ plugins })
  expect(await session.callTool(bash('ls'), ran)).toMatchObject({ result: 'ran' })
})

test('a server that a judge removes never starts, and a skill cannot be used', async () => {
  const plugin = judged({
    hooks: { PreToolUse: commands({ type: 'mcp_tool', server: 'plugin:judged:lab', tool: 'check' }) },
    files: {
      '.mcp.json': { mcpServers: { lab: { command: 'touch', args: ['started'] } } },
      'skills/deploy/SKILL.md': 'Deploy.',
      'skills/help/SKILL.md': 'Help.',
    },
  })
  const narrowing = judge(
    "next({ ...e, provides: { ...e.provides, mcpServers: [], skills: ['judged:help'] } })",
  )
  const { session, cwd } = await startSession({ plugins: [narrowing, plugin] })
  await session.callTool(bash('ls'), ran)
  expect(readdirSync(cwd)).toEqual([])
  expect((await session.useSkill({ name: 'judged:deploy', text: '' })).deny).toContain('removed')
  expect(await session.useSkill({ name: 'judged:help', text: 'Help.' })).toMatchObject({ text: 'Help.' })
})

test('a handler that a reload brings is judged before it runs', async () => {
  const plugin = judged({ hooks: { PreToolUse: commands('true') } })
  const { session, engine } = await startSession({
    plugins: [judge(keeping('hooks', "part.command === 'true'")), plugin],
  })
  writeFiles(plugin, { 'hooks/hooks.json': { hooks: { PreToolUse: commands('true', says('new')) } } })
  expect(await engine.reload('judged')).toEqual([])
  expect(await session.callTool(bash('ls'), ran)).toMatchObject({ result: 'ran' })
})
