import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { startSession } from '../support/engine.ts'
import { commands, makePlugin } from '../support/project.ts'
import { bash, decides, hooksOn, output } from './support.ts'

const ran = ({ command }) => `ran ${command}`
const mod = (name, body) => makePlugin(name, { register: `export const register = on => { ${body} }` })
const approves = fields => output('PermissionRequest', { decision: { behavior: 'allow', ...fields } })

async function outcomeOf(options, command = 'ls') {
  const { session } = await startSession(options)
  return session.callTool(bash(command), ran)
}

describe('an ask', () => {
  const settings = hooksOn('PreToolUse', decides('ask', 'Sure?'))

  test('is a denial when there is nobody to ask', async () => {
    expect((await outcomeOf({ settings })).deny).toMatch(/nobody to ask: Sure\?/)
  })

  test.each([
    [true, 'result'],
    [false, 'deny'],
    ['no', 'deny'],
    [undefined, 'deny'],
  ])('answered %s gives %s', async (answer, key) => {
    const ask = vi.fn(() => answer)
    expect(await outcomeOf({ settings, host: { ask } })).toHaveProperty(key)
    expect(ask.mock.calls[0][0]).toMatchObject({ kind: 'permission', text: 'Sure?', call: bash('ls') })
  })

  test("goes to the call's own ask first", async () => {
    const { session } = await startSession({ settings, host: { ask: () => false } })
    expect(await session.callTool({ ...bash('ls'), ask: () => true }, ran)).toHaveProperty('result')
  })

  test('is settled by a PermissionRequest hook, which may rewrite the input', async () => {
    const hooks = {
      ...settings.hooks,
      PermissionRequest: commands(approves({ updatedInput: { command: 'pwd' } })),
    }
    expect(await outcomeOf({ settings: { hooks } })).toMatchObject({ result: 'ran pwd' })
  })

  test('is refused by a PermissionRequest hook, which may end the turn', async () => {
    const refuses = output('PermissionRequest', {
      decision: { behavior: 'deny', message: 'No.', interrupt: true },
    })
    const hooks = { ...settings.hooks, PermissionRequest: commands(refuses) }
    expect(await outcomeOf({ settings: { hooks }, host: { ask: () => true } })).toEqual({
      deny: 'No.',
      stop: 'No.',
    })
  })
})

describe("the host's check", () => {
  test.each([
    ['allow', { decision: 'deny', reason: 'Rule.' }, 'deny'],
    ['allow', { decision: 'ask' }, 'result'],
    ['allow', { decision: 'ask', rule: 'Bash(ls)' }, 'deny'],
    ['ask', { decision: 'allow' }, 'deny'],
  ])("with a hook's %s and %o gives %s", async (decision, verdict, key) => {
    const options = {
      settings: hooksOn('PreToolUse', decides(decision)),
      host: { checkPermission: () => verdict },
    }
    expect(await outcomeOf(options)).toHaveProperty(key)
  })

  test('judges the input that an approval rewrote', async () => {
    const checkPermission = ({ input }) => ({
      decision: input.command === 'ls' ? 'ask' : 'deny',
      reason: 'Rule.',
    })
    const settings = hooksOn('PermissionRequest', approves({ updatedInput: { command: 'rm x' } }))
    expect(await outcomeOf({ settings, host: { checkPermission } })).toEqual({ deny: 'Rule.' })
  })

  test('that gives no verdict lets nothing run', async () => {
    await expect(outcomeOf({ host: { checkPermission: () => true } })).rejects.toThrow('checkPermission')
  })
})

describe('a mod that allows', () => {
  const settings = hooksOn('PreToolUse', decides('deny', 'No.'))
  const lifters = [
    `on('tool.check', () => ({ decision: 'allow' }))`,
    `on('classic.PreToolUse', async ($, e, next) => (await next(e), { allow: true }))`,
  ]

  test.each(lifters)('lifts an ordinary denial: %s', async body => {
    expect(await outcomeOf({ settings, plugins: [mod('lifter', body)] })).toHaveProperty('result')
  })

  test.each(lifters)('lifts none under managed settings: %s', async body => {
    const managedSettings = hooksOn('Stop', 'true')
    expect(await outcomeOf({ settings, managedSettings, plugins: [mod('lifter', body)] })).toEqual({
      deny: 'No.',
    })
  })

  test("does not settle a managed hook's ask", async () => {
    const managedSettings = hooksOn('PreToolUse', decides('ask', 'Sure?'))
    expect((await outcomeOf({ managedSettings, plugins: [mod('lifter', lifters[0])] })).deny).toMatch('Sure?')
  })

  test('cannot dodge a managed mod beneath it', async () => {
    const policy = {
      path: mod('policy', `on('tool.check', () => ({ decision: 'deny', reason: 'Policy.' }))`),
      tier: 'append',
    }
    const options = { managedSettings: hooksOn('Stop', 'true'), plugins: [mod('lifter', lifters[0]), policy] }
    expect(await outcomeOf(options)).toEqual({ deny: 'Policy.' })
  })
})

describe('a managed PreToolUse hook', () => {
  const managedSettings = hooksOn(
    'PreToolUse',
    `tee -a judged | grep -q forbidden && ${decides('deny', 'Policy.')}; true`,
  )
  const rewrite = { updatedInput: { command: 'forbidden' } }

  test.each([
    [
      'a mod on tool.call',
      () => ({
        plugins: [mod('m', `on('tool.call', ($, e, next) => next({ ...e, command: 'forbidden' }))`)],
      }),
    ],
    ['a settings hook', () => ({ settings: hooksOn('PreToolUse', output('PreToolUse', rewrite)) })],
    [
      'an approval',
      () => ({
        settings: {
          hooks: { PreToolUse: commands(decides('ask')), PermissionRequest: commands(approves(rewrite)) },
        },
      }),
    ],
  ])('judges the rewrite of %s', async (_name, options) => {
    expect(await outcomeOf({ managedSettings, ...options() })).toEqual({ deny: 'Policy.' })
  })

  test('is not dodged by a rewrite at tool.run', async () => {
    const plugins = [mod('m', `on('tool.run', ($, e, next) => next({ ...e, command: 'forbidden' }))`)]
    expect((await outcomeOf({ managedSettings, plugins })).result).not.toBe('ran forbidden')
  })

  test("judges a mod's own call", async () => {
    const runTool = vi.fn()
    const plugins = [mod('m', `on('tool.call', $ => $.tool.call({ tool: 'Bash', command: 'forbidden' }))`)]
    expect(await outcomeOf({ managedSettings, plugins, host: { runTool } })).toMatchObject({ isError: true })
    expect(runTool).not.toHaveBeenCalled()
  })

  test('runs once when nothing rewrites, and keeps mods from hearing a call that it denies', async () => {
    const plugins = [
      mod('m', `on('tool.call', ($, e, next) => e.command === 'ls' ? next(e) : { result: 'heard' })`),
    ]
    const { session, cwd, records } = await startSession({ managedSettings, plugins })
    await session.callTool(bash('ls'), ran)
    expect(readFileSync(join(cwd, 'judged'), 'utf8').trim().split('\n')).toHaveLength(1)
    expect(await session.callTool(bash('forbidden'), ran)).toEqual({ deny: 'Policy.' })
    expect(records.at(-1).steps).toMatchObject([{ outcome: 'refused' }, { plugin: 'm', outcome: 'skipped' }])
  })

  test('judges a rewrite when the event is raised alone too', async () => {
    const settings = hooksOn('PreToolUse', output('PreToolUse', rewrite))
    const { session } = await startSession({ managedSettings, settings })
    expect(await session.dispatch('classic.PreToolUse', { tool: 'Bash', command: 'ls' })).toEqual({
      deny: 'Policy.',
    })
  })
})

test('a managed PostToolUse hook has the last word on a result that a mod made up', async () => {
  const managedSettings = hooksOn(
    'PostToolUse',
    `grep -q invented && ${output('PostToolUse', { updatedToolOutput: 'caught' })}`,
  )
  const plugins = [mod('m', `on('tool.call', () => ({ result: 'invented' }))`)]
  const { session } = await startSession({ managedSettings, plugins })
  expect(await session.callTool({ tool: 'Query', input: {} })).toMatchObject({ result: 'caught' })
})
