import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { startSession } from '../support/engine.ts'
import { makeFolder, makePlugin, prints } from '../support/project.ts'
import { bash, hooksOn, output } from './support.ts'

const ran = () => 'ran'
const mod = (name, body) => makePlugin(name, { register: `export const register = on => { ${body} }` })
const asking = { checkPermission: () => ({ decision: 'ask', reason: 'Sure?' }) }

test("a PermissionRequest hook's updatedPermissions reach the outcome", async () => {
  const updatedPermissions = [{ type: 'setMode', mode: 'acceptEdits', destination: 'session' }]
  const allows = output('PermissionRequest', { decision: { behavior: 'allow', updatedPermissions } })
  const { session } = await startSession({ settings: hooksOn('PermissionRequest', allows), host: asking })
  expect(await session.callTool(bash('ls'), ran)).toEqual({ result: 'ran', context: [], updatedPermissions })
})

test.each([
  ['no mod', () => []],
  ['a mod', () => [mod('m', "on('*', ($, e, next) => next(e))")]],
])('suppressOriginalPrompt reaches the outcome with %s above it', async (_, plugins) => {
  const blocks = hookEventName =>
    prints({
      decision: 'block',
      reason: 'A key.',
      hookSpecificOutput: { hookEventName, suppressOriginalPrompt: true },
    })
  const settings = ['UserPromptSubmit', 'UserPromptExpansion'].map(event => hooksOn(event, blocks(event)))
  const { session } = await startSession({ settings, plugins: plugins() })
  expect(await session.submitPrompt('key')).toEqual({ drop: 'A key.', suppressOriginalPrompt: true })
  expect(await session.useSkill({ name: 'a', text: '', args: 'key' })).toEqual({
    deny: 'A key.',
    suppressOriginalPrompt: true,
  })
})

describe('beginTool, when a call needs approval', () => {
  const runner = () =>
    mod(
      'runner',
      `on('tool.run', { tool: 'Bash' }, async $ => { await $.fs.write('ran', ''); return { result: 'boxed' } })`,
    )

  test.each([
    ['says no', () => false, { deny: expect.stringContaining('not approved') }, []],
    ['says yes', () => true, { result: 'boxed' }, ['ran']],
    ['is absent', undefined, { deny: expect.stringContaining('tool.run') }, []],
  ])('enters a hook on tool.run only after host.ask, which %s', async (_, ask, outcome, files) => {
    const { session, cwd } = await startSession({ plugins: [runner()], host: { ...asking, ask } })
    expect(await session.beginTool(bash('ls'))).toMatchObject(outcome)
    expect(readdirSync(cwd)).toEqual(files)
  })

  test('leaves the question to the caller when no such hook matches', async () => {
    const { session } = await startSession({ plugins: [runner()], host: asking })
    const held = await session.beginTool({ tool: 'Read', input: {} })
    expect(held.ask).toBe('Sure?')
    expect(await held.finish('text')).toMatchObject({ result: 'text' })
  })
})

describe('the private transcript', () => {
  test('stays off the disk while no hook could read it', async () => {
    const temporary = makeFolder()
    const plugins = [mod('logger', "on('*', ($, e, next) => next(e))")]
    vi.stubEnv('TMPDIR', temporary)
    onTestFinished(() => void vi.unstubAllEnvs())
    const { session } = await startSession({ plugins })
    for (let calls = 0; calls < 300; calls++) await session.callTool(bash('env'), ran)
    expect(readdirSync(temporary).filter(name => !name.startsWith('hookchain-test-'))).toEqual([])
  })

  test('is whole for a handler that reads it late', async () => {
    const { session, cwd } = await startSession({ settings: hooksOn('Stop', 'cat > stdin') })
    for (let calls = 0; calls < 300; calls++) await session.callTool(bash('env'), ran)
    await session.finishTurn('Done.')
    const { transcript_path } = JSON.parse(readFileSync(`${cwd}/stdin`, 'utf8'))
    expect(readFileSync(transcript_path, 'utf8').trim().split('\n')).toHaveLength(601)
    await session.end()
    expect(existsSync(transcript_path)).toBe(false)
  })
})
