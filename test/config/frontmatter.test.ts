import { join } from 'node:path'
import { expect, test } from 'vitest'
import { loadFrontmatterHooks } from '../../src/config/frontmatter.ts'
import { makeFolder, makePlugin } from '../support/project.ts'
import { commandsOf, discover, discoverIn, MANAGED } from './support.ts'

const markdown = (name, command, event = 'PreToolUse') => `---
name: ${name}
description: Use when: things go wrong
hooks:
  ${event}:
    - matcher: Bash
      hooks:
        - type: command
          command: ${command}
          once: true
---
The body.
`

test("a skill's handlers have their lines, and its folder as their root", async () => {
  const root = makeFolder({ 'home/.claude/skills/tidy/SKILL.md': markdown('tidy', 'x') })
  const { handlers, problems } = await loadFrontmatterHooks(discoverIn(root), 'skill', 'tidy')
  const source = { kind: 'skill', root: join(root, 'home/.claude/skills/tidy') }
  expect(handlers).toMatchObject([{ command: 'x', once: true, line: 8, matcherAt: { line: 6 }, source }])
  expect(problems).toEqual([])
})

test('a subagent goes by the name in its frontmatter, and its Stop becomes SubagentStop', async () => {
  const configuration = discover({
    'home/.claude/agents/reviewer.md': markdown('other', 'wrong'),
    'home/.claude/agents/team/file.md': markdown('reviewer', 'right', 'Stop'),
  })
  const { handlers } = await loadFrontmatterHooks(configuration, 'agent', 'reviewer')
  expect(handlers).toMatchObject([{ command: 'right', event: 'SubagentStop' }])
})

test("a project's subagent hides the user's only once the project is trusted", async () => {
  const files = {
    'home/.claude/agents/a.md': markdown('a', 'user'),
    'project/.claude/agents/a.md': markdown('a', 'project'),
  }
  const load = trustProject => loadFrontmatterHooks(discover(files, { trustProject }), 'agent', 'a')
  expect(commandsOf(await load(false))).toEqual(['user'])
  expect(commandsOf(await load(true))).toEqual(['project'])
})

test("a plugin's skills bring their hooks, and its subagents do not", async () => {
  const root = makePlugin('p', {
    files: { 'skills/s/SKILL.md': markdown('s', 'x'), 'agents/a.md': markdown('a', 'x') },
  })
  const configuration = discover({}, { plugins: [root] })
  expect(await loadFrontmatterHooks(configuration, 'skill', 'p:s')).toMatchObject({
    handlers: [{ plugin: 'p', source: { root } }],
  })
  expect(await loadFrontmatterHooks(configuration, 'agent', 'p:a')).toMatchObject({
    handlers: [],
    disabled: [{ handler: { command: 'x' } }],
  })
})

test('switches hold for frontmatter too', async () => {
  const configuration = discover({
    'home/.claude/skills/s/SKILL.md': markdown('s', 'x'),
    [MANAGED]: { strictPluginOnlyCustomization: true },
  })
  expect(await loadFrontmatterHooks(configuration, 'skill', 's')).toMatchObject({
    handlers: [],
    disabled: [{ why: expect.stringContaining('strictPluginOnlyCustomization') }],
  })
})

test.each([
  ['is indented with a tab', markdown('s', 'x').replace('  PreToolUse', '\tPreToolUse'), 5],
  ['holds itself', '---\nhooks: &all { Stop: *all }\n---', 1],
  ['nests without end', `---\nhooks: ${'['.repeat(20_000)}\n---`, 2],
  ['is never closed', markdown('s', 'x').replace('\n---', ''), 1],
])('frontmatter that %s is reported', async (_what, text, line) => {
  const configuration = discover({ 'home/.claude/skills/s/SKILL.md': text })
  const { problems } = await loadFrontmatterHooks(configuration, 'skill', 's')
  expect(problems).toMatchObject([{ code: 'file-syntax', line }])
})

test('a name that nothing defines has no hooks, and is never used as a path', async () => {
  const configuration = discover({
    'home/.claude/skills/s/SKILL.md': '',
    'home/out/SKILL.md': markdown('out', 'x'),
  })
  expect(await loadFrontmatterHooks(configuration, 'skill', '../../out')).toEqual({
    handlers: [],
    disabled: [],
    problems: [],
  })
})
