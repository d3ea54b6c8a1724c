import { expect, test } from 'vitest'
import { startSession } from '../support/engine.ts'
import { makePlugin } from '../support/project.ts'

const bash = (session, command) => session.callTool({ tool: 'Bash', input: { command } }, () => 'ran')

test('all that a hook is handed belongs to its own context', async () => {
  const register = on => {
    on('tool.call', async ($, e, next) => {
      const failures = [next(), $.fs.read('missing'), $.store.set(5)].map(one => one.catch(error => error))
      const child = $.process.spawn({ argv: ['true'] })
      const handed = {
        e,
        pending: next(e),
        members: [next.origin, next.trace, next.budget, next.signal, next.is],
        timer: $.clock.after(1, () => {}),
        stream: [child, child.result, await child.next()],
        errors: await Promise.all(failures),
        globals: [console, console.log, setTimeout],
      }
      await handed.pending
      const foreign = Object.entries(handed).filter(
        ([, values]) => ![values].flat().every(one => one instanceof Object),
      )
      return { result: foreign.map(([name]) => name) }
    })
  }
  const { session } = await startSession({ plugins: [makePlugin('probe', { register })] })
  expect((await bash(session, 'ls')).result).toEqual([])
})

test("a call on $ stops its own hook's clock, even when another event woke it", async () => {
  const register = on => {
    let gate = null
    on('prompt.edit', async ($, e) => {
      gate ??= $.clock.sleep(5)
      await gate
      return { text: await $.store.get(e.text), cursor: 0 }
    })
  }
  const slowly = async ({ key }) => new Promise(resolve => setTimeout(resolve, 300, key))
  const { session } = await startSession({
    plugins: [makePlugin('shared', { register })],
    host: { answers: { 'store.get': slowly, 'clock.sleep': () => {} } },
  })
  const core = () => ({ text: 'skipped', cursor: 0 })
  const results = await Promise.all(
    ['a', 'b'].map(text => session.dispatch('prompt.edit', { text }, { core })),
  )
  expect(results.map(({ text }) => text)).toEqual(['a', 'b'])
})

test("an error's line is in the author's TypeScript, in the file that threw", async () => {
  const plugin = makePlugin('typed', {
    register:
      "import { judge } from './judge'\nexport const register = on => { on('tool.call', () => judge()) }",
    files: {
      'hooks/judge.ts':
        "interface Verdict {\n  deny: string\n}\n\nexport function judge(): Verdict {\n  throw new Error('no rules')\n}\n",
    },
  })
  const { session, problems } = await startSession({ plugins: [plugin] })
  await bash(session, 'ls')
  expect(problems).toMatchObject([{ code: 'hook-threw', file: `${plugin}/hooks/judge.ts`, line: 6 }])
})

test('a bypassed hook is reported, with the plugin that went past it', async () => {
  const gate = makePlugin('gate', { register: on => on('tool.call', (_, e, next) => next.to(e, 'core')) })
  const mine = makePlugin('mine', { register: on => on('tool.call', () => ({ deny: 'no' })) })
  const { session, problems } = await startSession({ plugins: [mine, { path: gate, tier: 'prepend' }] })
  expect((await bash(session, 'ls')).result).toBe('ran')
  expect(problems).toMatchObject([
    { code: 'hook-bypassed', plugin: 'mine', message: expect.stringContaining('gate') },
  ])
})
