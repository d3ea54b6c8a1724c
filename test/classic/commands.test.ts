import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commands, makeFolder, makePlugin, prints, writeFiles } from '../support/project.ts'
import { answers, command, decides, expectGone, fireAt, pidIn, start, startWith } from './support.ts'

const PROMPT = { prompt: 'Hello.' }
const WAIT_FOR_GO = 'until [ -e go ]; do sleep 0.02; done'
const userConfig = {
  token: { type: 'string', title: 'Token', description: 'A token.' },
  level: { type: 'number', title: 'Level', description: 'A level.', default: 1 },
}

async function fireInPlugin(handler, options = {}) {
  const path = makePlugin('guard', {
    hooks: { UserPromptSubmit: commands(handler) },
    manifest: { userConfig },
  })
  const started = await start({ plugins: [{ path, options }] })
  return { ...started, path, ...(await started.fire('UserPromptSubmit', PROMPT)) }
}

test("a plugin's handler gets its folders and the options that were given", async () => {
  const { outcome, path, cwd, session } = await fireInPlugin('test -d "$CLAUDE_PLUGIN_DATA" && env', {
    token: 'abc',
  })
  const lines = outcome.context[0].split('\n')
  expect(lines).toEqual(
    expect.arrayContaining([
      `CLAUDE_PLUGIN_ROOT=${path}`,
      `CLAUDE_PROJECT_DIR=${cwd}`,
      `CLAUDE_CODE_SESSION_ID=${session.id}`,
      'CLAUDE_PLUGIN_OPTION_TOKEN=abc',
      'CLAUDECODE=1',
    ]),
  )
  expect(outcome.context[0]).not.toMatch(/OPTION_LEVEL|CLAUDE_ENV_FILE/)
})

test("telemetry settings and another plugin's variables are not inherited", async () => {
  const env = {
    PATH: process.env.PATH,
    KEPT: '1',
    OTEL_EXPORTER_OTLP_HEADERS: 'x',
    CLAUDE_PLUGIN_OPTION_KEY: 'x',
  }
  const { outcome } = await fireAt('UserPromptSubmit', ['env'], { input: PROMPT, session: { env } })
  expect(outcome.context[0]).toContain('KEPT=1')
  expect(outcome.context[0]).not.toMatch(/OTEL_|CLAUDE_PLUGIN_/)
})

test("an option's value stays text in exec form", async () => {
  const token = '$(touch made) $& ${CLAUDE_PROJECT_DIR}'
  const { outcome, cwd } = await fireInPlugin(command('echo', { args: ['${user_config.token}'] }), { token })
  expect(outcome.context).toEqual([token])
  expect(existsSync(join(cwd, 'made'))).toBe(false)
})

test.each([
  ['option-in-shell-form', 'echo ${user_config.token}'],
  ['option-unset', command('echo', { args: ['${user_config.level}'] })],
  ['option-unset', command('echo', { args: ['${user_config.constructor}'] })],
])('%s keeps a command from starting', async (code, handler) => {
  const { step, codes } = await fireInPlugin(handler, { token: 'abc' })
  expect([step.outcome, ...codes]).toEqual(['did-not-start', code])
})

test("a folder's name stays text in shell form", async () => {
  const cwd = join(makeFolder({ 'a b $(touch made)/keep': '' }), 'a b $(touch made)')
  const { outcome } = await fireAt('UserPromptSubmit', ['echo "${CLAUDE_PROJECT_DIR}"'], {
    input: PROMPT,
    session: { cwd },
  })
  expect(outcome.context).toEqual([cwd])
})

test('CLAUDE_ENV_FILE lines come back in configuration order, and the files go with the session', async () => {
  const { session } = await startWith('SessionStart', [
    'sleep 0.1; printf "export A=1" >> "$CLAUDE_ENV_FILE"',
    'echo "export A=2" >> "$CLAUDE_ENV_FILE"; echo "$CLAUDE_ENV_FILE"',
  ])
  expect(await session.shellPrelude()).toBe('export A=1\nexport A=2\n')
  await session.end()
  expect(existsSync(session.context[0])).toBe(false)
})

test.each([
  ['async', script => command(script, { async: true, timeout: 0.01 })],
  ['a first line that says so', script => `echo '{"async":true}'; ${script}`],
])('with %s, the event does not wait and the context comes later', async (_, inBackground) => {
  const late = prints({
    systemMessage: 'Told.',
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      additionalContext: 'Late.',
      permissionDecision: 'deny',
    },
  })
  const handler = inBackground(`${WAIT_FOR_GO}; sleep 0.05; ${late}`)
  const { fire, session, cwd, problems } = await startWith('PreToolUse', [handler])
  const { outcome, step } = await fire('PreToolUse')
  expect(step.outcome).toBe('background')
  expect(outcome).toMatchObject({ ran: 1, blocked: false })
  writeFiles(cwd, { go: '' })
  await expect.poll(() => session.takeContext()).toEqual(['Late.', 'Told.'])
  expect(problems.map(({ code }) => code)).toEqual(['background-cannot-decide'])
})

test('asyncRewake wakes the agent with stderr on exit 2', async () => {
  const prompts = []
  const handler = command('echo The build broke. >&2; exit 2', { asyncRewake: true })
  const { outcome } = await fireAt('PreToolUse', [handler], {
    host: { onPrompt: prompt => prompts.push(prompt.text) },
  })
  expect(outcome.blocked).toBe(false)
  await expect.poll(() => prompts).toEqual([expect.stringContaining('The build broke.')])
})

test('asyncRewake keeps its timeout, and the end of the session stops the rest', async () => {
  const { fire, session, cwd, problems } = await startWith('PreToolUse', [
    command('sleep 600', { asyncRewake: true, timeout: 0.1 }),
    command('echo $$ > pid; sleep 600', { async: true }),
  ])
  const codes = () => problems.map(({ code }) => code)
  await fire('PreToolUse')
  await expect.poll(codes).toEqual(['handler-timed-out'])
  const pid = await pidIn(cwd)
  await session.end()
  await expectGone(pid)
  expect(codes()).toEqual(['handler-timed-out', 'handler-cut-off'])
})

test("`once` in a skill holds until the handler's first success", async () => {
  const hooks = { PreToolUse: commands(command('test -e go', { once: true })) }
  const files = {
    'skills/tidy/SKILL.md': `---\nname: tidy\nhooks: ${JSON.stringify(hooks)}\n---\nTidy up.\n`,
  }
  const { fire, session, cwd } = await start({ plugins: [makePlugin('chores', { files })] })
  await session.useSkill({ name: 'chores:tidy', text: 'Tidy up.' })
  const outcomes = async () => (await fire('PreToolUse')).steps.map(step => step.outcome)
  expect(await outcomes()).toEqual(['crashed'])
  writeFiles(cwd, { go: '' })
  expect(await outcomes()).toEqual(['passed'])
  expect(await outcomes()).toEqual(['skipped'])
})

test('`once` in settings is ignored, so a guard there never lapses', async () => {
  const { fire, codes } = await fireAt('PreToolUse', [command('true', { once: true })])
  expect(codes).toEqual(['once-ignored'])
  expect((await fire('PreToolUse')).outcome.ran).toBe(1)
})

test('the same command runs once in settings, and again for each plugin and for the organization', async () => {
  const hooks = { PreToolUse: commands(answers('PreToolUse', { additionalContext: 'Ran.' })) }
  const { fire } = await start({
    settings: [{ hooks }, { hooks }],
    managedSettings: { hooks },
    plugins: [makePlugin('one', { hooks }), makePlugin('two', { hooks })],
  })
  const { outcome, steps } = await fire('PreToolUse')
  expect(outcome.ran).toBe(4)
  expect(steps.filter(step => step.outcome === 'skipped')).toHaveLength(1)
})

test('no allow counts from a file that holds an invalid guard', async () => {
  const { outcome, codes } = await fireAt('PreToolUse', [{ type: 'comand' }, decides('allow')])
  expect(outcome.decision).toBe(null)
  expect(codes).toEqual(['allow-not-counted'])
})

test("a variable that a mod sets reaches the user's handlers, but not the organization's", async () => {
  const register = on => {
    on('session.start', async ($, e, next) => {
      await $.env.set('TEAM', 'red')
      return next(e)
    })
  }
  const says = whose => ({ hooks: { UserPromptSubmit: commands(`echo "${whose} [$TEAM]"`) } })
  const { fire } = await start({
    plugins: [makePlugin('paint', { register })],
    settings: says('user'),
    managedSettings: says('managed'),
  })
  expect((await fire('UserPromptSubmit', PROMPT)).outcome.context).toEqual(['managed []', 'user [red]'])
})

test("a guard runs even if its plugin's data folder cannot be made", async () => {
  const plugin = makePlugin('guard', { hooks: { PreToolUse: commands('echo No. >&2; exit 2') } })
  const { fire } = await start({ plugins: [plugin], dataDir: join(makeFolder({ file: '' }), 'file', 'data') })
  expect((await fire('PreToolUse')).outcome.decision).toBe('deny')
})
