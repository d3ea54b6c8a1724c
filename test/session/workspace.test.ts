import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { startSession } from '../support/engine.ts'
import { commands, makeFolder, prints, writeFiles } from '../support/project.ts'
import { bash, decides, hooksOn, output } from './support.ts'

/** The inputs of the dispatches of one classic event so far. */
const heard = (records, name) => () =>
  records.filter(({ event }) => event === `classic.${name}`).map(({ input }) => input)

describe('FileChanged', () => {
  test('fires for a file that a matcher names as it comes, changes and goes', async () => {
    const settings = { hooks: { FileChanged: [{ matcher: '.envrc|other', ...commands('true')[0] }] } }
    const { cwd, records } = await startSession({ settings })
    const file_path = join(cwd, '.envrc')
    const changes = heard(records, 'FileChanged')
    writeFiles(cwd, { unwatched: 'x', '.envrc': 'a' })
    await expect.poll(changes).toEqual([{ file_path, event: 'add' }])
    writeFiles(cwd, { '.envrc': 'bb' })
    await expect.poll(() => changes().at(-1)).toEqual({ file_path, event: 'change' })
    rmSync(file_path)
    await expect.poll(() => changes().at(-1)).toEqual({ file_path, event: 'unlink' })
  })

  test('follows watchPaths, of which a later set replaces the earlier', async () => {
    const elsewhere = makeFolder({ first: '', second: '' })
    const watches = (event, name) => commands(output(event, { watchPaths: [join(elsewhere, name)] }))
    const hooks = {
      SessionStart: watches('SessionStart', 'first'),
      FileChanged: watches('FileChanged', 'second'),
    }
    const { records } = await startSession({ settings: { hooks } })
    const paths = () => heard(records, 'FileChanged')().map(({ file_path }) => file_path)
    writeFiles(elsewhere, { first: 'a' })
    await expect.poll(paths).toHaveLength(1)
    writeFiles(elsewhere, { first: 'bb', second: 'a' })
    await expect.poll(paths).toEqual([join(elsewhere, 'first'), join(elsewhere, 'second')])
  })
})

test('changeCwd tells hooks, moves where they run and what is watched, and keeps the project', async () => {
  const cwd = makeFolder({ 'app/.envrc': '' })
  const hooks = {
    CwdChanged: commands('cat > moved; echo "$CLAUDE_PROJECT_DIR" > project'),
    FileChanged: [{ matcher: '.envrc', ...commands('true')[0] }],
  }
  const { session, records } = await startSession({ settings: { hooks } }, { cwd })
  await session.changeCwd('app')
  const app = join(cwd, 'app')
  expect(session.cwd).toBe(app)
  expect(JSON.parse(readFileSync(join(app, 'moved'), 'utf8'))).toMatchObject({ old_cwd: cwd, new_cwd: app })
  expect(readFileSync(join(app, 'project'), 'utf8').trim()).toBe(cwd)
  writeFiles(app, { '.envrc': 'a' })
  await expect.poll(heard(records, 'FileChanged')).toMatchObject([{ file_path: join(app, '.envrc') }])
})

describe('ConfigChange', () => {
  const guarded = listener => ({
    hooks: { ConfigChange: commands(listener), PreToolUse: commands(decides('deny', 'Old.')) },
  })

  async function edit(listener, edited) {
    const folder = makeFolder({ 'settings.json': guarded(listener) })
    const started = await startSession({ settings: join(folder, 'settings.json') })
    writeFiles(folder, { 'settings.json': edited })
    return { ...started, verdict: async () => (await started.session.callTool(bash('ls'), () => 'ran')).deny }
  }

  test('reloads the settings', async () => {
    const { verdict, cwd } = await edit('touch told', hooksOn('PreToolUse', decides('deny', 'New.')))
    await expect.poll(verdict).toBe('New.')
    expect(existsSync(join(cwd, 'told'))).toBe(true)
  })

  test.each([
    ['a hook refuses the change', prints({ decision: 'block', reason: 'No.' }), {}],
    ['the new file is broken', 'true', '{ "hooks": '],
  ])('keeps the old ones when %s', async (_name, listener, edited) => {
    const { verdict, problems } = await edit(listener, edited)
    await expect.poll(() => problems.map(({ code }) => code)).toContain('settings-not-applied')
    expect(await verdict()).toBe('Old.')
  })
})

test('createWorktree gives the path, the refusal, or nothing when no hook makes them', async () => {
  async function create(settings) {
    const { session, cwd } = await startSession({ settings })
    return { cwd, outcome: await session.createWorktree('feature') }
  }
  const made = await create(hooksOn('WorktreeCreate', 'mkdir tree; echo tree'))
  expect(made.outcome).toEqual({ path: join(made.cwd, 'tree') })
  expect((await create(hooksOn('WorktreeCreate', 'echo Disk full. >&2; exit 1'))).outcome.deny).toContain(
    'Disk full.',
  )
  expect((await create({})).outcome).toEqual({})
})
