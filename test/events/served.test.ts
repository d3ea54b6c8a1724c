// The compatibility page is written from `servedBy`. These tests hold that field to what a session does.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { exampleInput } from '../../src/events/examples.ts'
import { EVENTS } from '../../src/events/table.ts'
import { startSession } from '../support/engine.ts'
import { commands, makeFolder, makePlugin, writeFiles } from '../support/project.ts'

const PATIENCE = { timeout: 10_000 }

const named = isWanted => Object.keys(EVENTS).filter(event => isWanted(EVENTS[event]))

/** The arguments, as source text, of each call whose example input will not do as its one argument. */
const ARGUMENTS = {
  'audio.speak': `'Done.'`,
  'clock.after': '0, () => {}',
  'clock.every': '0, () => {}',
  'clock.sleep': '0',
  'env.get': `'EDITOR'`,
  'env.set': `'EDITOR', 'vi'`,
  'fs.copy': `'a', 'b'`,
  'fs.rename': `'a', 'b'`,
  'fs.write': `'a', ''`,
  'http.fetch': `'no address'`,
  'mcp.call': `'docs', 'search'`,
  'mcp.connect': `'docs'`,
  'model.classify': `'text', ['a', 'b']`,
  'process.run': `['true']`,
  'session.redact': `'text'`,
  'session.waitUntil': 'Promise.resolve()',
  'state.get': `{ plugin: 'caller', key: 'a' }`,
  'state.set': `{ plugin: 'caller', key: 'a' }, 1`,
  'store.set': `'a', 1`,
  'ui.invalidate': `'ui.render'`,
  'ui.notice': `'toolu_1', 'text'`,
  'wasm.compile': 'new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])',
  ...Object.fromEntries(
    'fs.read fs.remove fs.list fs.exists fs.stat store.get store.delete ui.notify ui.cancelNotify'
      .split(' ')
      .map(call => [call, `'a'`]),
  ),
}

test('the calls that a bare session cannot answer are those left to the host or to nobody', async () => {
  const calls = named(row => row.kind === 'call')
  const cwd = makeFolder()
  const attempts = calls.map(call => {
    const args = ARGUMENTS[call] ?? JSON.stringify(exampleInput(call, { cwd }))
    const made = `$.${call}(${args})`
    return `try { ${EVENTS[call].chunk ? `for await (const _ of ${made});` : `await ${made}`} } catch {}`
  })
  const register = `export const register = on => on('command.run', async $ => {${attempts.join('\n')}; return {} })`
  const { session, records } = await startSession(
    { plugins: [makePlugin('caller', { register })], host: { onNotice() {} } },
    { cwd },
  )
  // Without a conversation, `model.fork` has no need of a model.
  await session.submitPrompt('Go.')
  await session.dispatch('command.run', { command: 'call', args: '' })

  const recordOf = call => records.find(({ event }) => event === call)
  await expect.poll(() => calls.filter(call => !recordOf(call)), PATIENCE).toEqual([])
  expect(calls.filter(call => /^Nothing answers|`host\.model`/.test(recordOf(call).error ?? ''))).toEqual(
    named(row => row.kind === 'call' && row.servedBy !== 'hookchain'),
  )
})

const listener = on => {
  const heard = new Set()
  on('*', (_$, e, next) => {
    if (next.event === 'command.run' && e.command === 'heard') return { text: [...heard].join() }
    heard.add(next.event)
    return next(e)
  })
  on('tool.run', (_$, e, next) => {
    heard.add(next.event)
    return next(e)
  })
  on('tool.check', { tool: 'Asks' }, () => ({ decision: 'ask' }))
  on('command.run', { command: 'open' }, async $ => {
    await $.ui.open({ id: 'pane', focus: true })
    return {}
  })
  on('ui.render', { component: 'Pane' }, ($, e) => {
    const { Box, Button, Client, Input, Select } = $.ui.resolve(e)
    return Box({
      children: [
        Button({ key: 'button', label: '', onPress() {} }),
        Input({ key: 'field', onSubmit() {} }),
        Select({ key: 'pick', options: [{ value: 'a' }], onSelect() {} }),
        Client({ key: 'client', module: './client.js' }),
      ],
    })
  })
}

function client(_props, surface) {
  surface.onPointer(({ x }) => {
    if (x > 0) throw new Error('A fault.')
    surface.post('hello')
  })
  return surface.elements.Text({ children: '' })
}

async function useTheSurface(session) {
  await session.dispatch('command.run', { command: 'open', args: '' })
  const view = await session.ui.mount({ component: 'Pane', requestId: 'pane' })
  await view.press({ key: 'button' })
  await view.input({ key: 'field', text: 'a' })
  await view.select({ key: 'pick', value: 'a' })
  await view.focus({ key: 'field' })
  await view.setLayout({ bodyRows: 1, contentRows: 9, elements: [] })
  await view.scroll(1)
  await session.ui.key({ key: 'j' })
  for (const x of [0, 1]) await view.point({ key: 'client' }, { type: 'down', x, y: 0 }).catch(() => {})
}

async function converse(session) {
  await session.submitPrompt('Go.')
  await session.callTool({ tool: 'Asks', input: {} }, () => 'ran')
  await session.callTool({ tool: 'Fails', input: {} }, () => Promise.reject(new Error('It failed.')))
  await session.finishToolBatch()
  await session.useSkill({ name: 'review', text: 'Review.', args: '' })
  await (await session.startSubagent({ type: 'Plan' })).finish()
  await session.compact({}, () => 'A summary.')
  await session.createWorktree('fix').catch(() => {})
  await session.finishTurn()
  for (const reason of ['aborted', 'error']) {
    await session.submitPrompt('Again.')
    await session.finishTurn({ reason })
  }
}

test('the events that a session raises by itself are those that hookchain serves', async () => {
  const cwd = makeFolder({
    'settings.json': { hooks: { FileChanged: [{ matcher: 'watched', ...commands('true')[0] }] } },
  })
  const settings = join(cwd, 'settings.json')
  const plugins = [
    makePlugin('listener', { register: listener, files: { 'hooks/client.js': `export default ${client}` } }),
    makePlugin('other', { register: () => {} }),
  ]
  const { session, records } = await startSession(
    { plugins, settings, host: { ask: () => true } },
    { cwd, surface: 'terminal' },
  )
  await useTheSurface(session)
  await converse(session)
  const recorded = () => records.map(({ event }) => event)
  writeFiles(cwd, { watched: '' })
  await expect.poll(recorded, PATIENCE).toContain('classic.FileChanged')
  writeFiles(cwd, { 'settings.json': {} })
  await expect.poll(recorded, PATIENCE).toContain('classic.ConfigChange')
  await session.changeCwd(makeFolder())
  const { text } = await session.dispatch('command.run', { command: 'heard', args: '' })
  await session.end()

  // The records add what the mod hears too late to tell.
  const raised = new Set([...text.split(','), ...recorded()])
  expect(named(row => row.kind !== 'call').filter(event => raised.has(event))).toEqual(
    named(row => row.kind !== 'call' && row.servedBy === 'hookchain'),
  )
})
