// What both bridges must do in the real agent, beyond the suite that every host shares.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test, vi } from 'vitest'
import { hookchain } from '../../support/cli.ts'
import { commands, makeFolder, makePlugin, prints } from '../../support/project.ts'
import { exampleOn, makeProject } from '../examples.ts'
import { setUp } from './agents.ts'

const EXAMPLE = fileURLToPath(new URL('../../../examples/no-rm-rf', import.meta.url))

/** A classic hook is a child of the resident process. */
const NOTE_RESIDENT = 'echo $PPID > resident.pid'

export function describeBridge(agent) {
  const { shell } = agent

  describe(`the bridge to ${agent.name}`, () => {
    test("the manual's example", async () => {
      const page = `hosts/${agent.name}.md`
      const [install, status] = exampleOn(page, 'sh').split('\n')
      const flags = install.replace(`hookchain install ${agent.name} `, '').split(' ')
      const cwd = makeProject({ 'build/kept': '' })
      const { converse, cli } = await setUp(agent, [], [shell('rm -rf build')], { cwd, flags })
      expect([status, (await cli('status')).code]).toEqual([`hookchain status ${agent.name}`, 0])
      expect((await converse()).heard[0]).toContain('No rm -rf here')
      expect(existsSync(join(cwd, 'build/kept'))).toBe(true)
    })

    test('the lifecycle reaches hooks in order, with context and a Stop hook that sends the model back', async () => {
      const note = event => `echo ${event} >> events`
      const gives = (hookEventName, additionalContext) =>
        prints({ hookSpecificOutput: { hookEventName, additionalContext } })
      const hooks = {
        SessionStart: commands(`${note('start')}; ${gives('SessionStart', 'From the start')}`),
        UserPromptSubmit: commands(`${note('prompt')}; ${gives('UserPromptSubmit', 'Beside the prompt')}`),
        PreToolUse: commands(note('before')),
        PostToolUse: commands(note('after')),
        PreCompact: commands(note('compact')),
        Stop: commands(
          `${note('stop')}; grep -q '"stop_hook_active":true' || { echo Keep going >&2; exit 2; }`,
        ),
        SessionEnd: commands(note('end')),
      }
      const { cwd, requests, converse } = await setUp(agent, [makePlugin('life', { hooks })], [shell('true')])
      await converse()
      expect(JSON.stringify(requests[0])).toMatch(/From the start.*Beside the prompt/)
      expect(JSON.stringify(requests[2])).toContain('Keep going')
      await vi.waitFor(() =>
        expect(readFileSync(join(cwd, 'events'), 'utf8').trim().split('\n').join(' ')).toBe(
          'start prompt before after stop stop end',
        ),
      )
    })

    test('a prompt that a hook redacts never reaches the model', async () => {
      const register = on =>
        on('prompt.submit', (_$, e, next) => next({ ...e, text: e.text.replace('hunter2', '***') }))
      const { home, requests, converse } = await setUp(agent, [makePlugin('mask', { register })], [])
      await converse('My password is hunter2.')
      expect((await hookchain(['log'], { env: { HOME: home } })).stdout).toContain('My password is ***.')
      expect(requests).toEqual([])
    })

    test('after a hook ends the turn, no further call runs', async () => {
      const hooks = { PostToolUse: commands(prints({ continue: false, stopReason: 'Enough' })) }
      const steps = [shell('touch first'), shell('touch second')]
      const { cwd, converse } = await setUp(agent, [makePlugin('stop', { hooks })], steps)
      await converse()
      expect(['first', 'second'].map(name => existsSync(join(cwd, name)))).toEqual([true, false])
    })

    test('killing the resident process lets nothing through, and the next call works', async () => {
      const register = on => on('tool.call', { command: /forbidden/ }, () => ({ deny: 'Still guarded' }))
      const hooks = { PreToolUse: commands(`${NOTE_RESIDENT}; if grep -q judging; then kill -9 $PPID; fi`) }
      const steps = [
        'touch judging',
        'kill -9 $(cat resident.pid); printf "hunt%s" er2',
        'touch forbidden',
        'printf "wor%s" king',
      ].map(shell)
      const { cwd, converse } = await setUp(agent, [makePlugin('guard', { register, hooks })], steps)
      const { heard } = await converse()
      expect(['judging', 'forbidden'].filter(name => existsSync(join(cwd, name)))).toEqual([])
      expect(heard[0]).toMatch(/died while the hooks ran.*hookchain status/)
      expect(heard[1]).toContain('withheld its result')
      expect(heard[1]).not.toContain('hunter2')
      expect(heard[2]).toContain('Still guarded')
      expect(heard[3]).toContain('working')
    })

    test('a call is refused, with the way out, once hookchain cannot answer', async () => {
      const plugin = makePlugin('guard', { register: on => on('tool.call', (_$, e, next) => next(e)) })
      const breakPlugin = () => {
        writeFileSync(join(plugin, 'hooks/register.js'), 'export const register = (')
        return shell('touch first')
      }
      const removeFolder = () => {
        rmSync(bridges, { recursive: true })
        return shell('touch second')
      }
      const { cwd, bridges, converse } = await setUp(agent, [plugin], [breakPlugin, removeFolder])
      const { heard } = await converse()
      expect(['first', 'second'].filter(name => existsSync(join(cwd, name)))).toEqual([])
      expect(heard[0]).toMatch(/register\.js:1.*hookchain status/)
    })

    test('paths with spaces, quotes and dollars stay text', async () => {
      const home = join(makeFolder(), `it's "$HOME" $GEMINI_CWD \\ $(touch x) \`touch x\``)
      const { converse } = await setUp(agent, [EXAMPLE], [shell('rm -rf build')], { home })
      expect((await converse()).heard[0]).toContain('No rm -rf here')
    })
  })
}

/** Refuses to touch `secret.txt`, and turns "draft" into "final" in what is written. */
export function fileGuard() {
  const register = on =>
    on('tool.call', (_$, e, next) => {
      if (e.file_path?.endsWith('/secret.txt')) return { deny: `Hands off ${e.file_path}` }
      return next(e.content?.includes('draft') ? { ...e, content: e.content.replace('draft', 'final') } : e)
    })
  return makePlugin('files', { register })
}
