import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { commands, makeFolder, makePlugin } from '../support/project.ts'
import { serve } from '../support/server.ts'
import { scriptPlugin } from './scripts.ts'

async function probe(path, env) {
  const { code, stdout, stderr } = await hookchain(['check', path, '--probe', '--json'], { env })
  return { code, stderr, problems: JSON.parse(stdout).problems }
}

const isRunning = pid => existsSync(`/proc/${pid}/cwd`)

test('says that it runs commands, shows progress, and names the event that showed a fault', async () => {
  const plugin = scriptPlugin(
    'sh',
    'quit() { exit "$1"; }\ncase "$input" in *mkfs*) echo No. >&2; quit 1;; esac',
  )
  const { code, stderr, problems } = await probe(plugin)
  expect(stderr).toMatch(/runs the hooks' own commands.*\nProbing guard: PreToolUse, line \d+ \(1 of 1\)\n$/s)
  expect(problems).toMatchObject([{ code: 'exit-does-not-block', message: expect.stringContaining('mkfs') }])
  expect(code).toBe(1)
})

test('--probe-seconds bounds the alarming events, and must be a time', async () => {
  const plugin = scriptPlugin('sh', 'sleep 0.1')
  const withSeconds = seconds => hookchain(['check', plugin, '--probe', '--probe-seconds', seconds])
  expect((await withSeconds('0.05')).stdout).toContain('time ran out')
  expect(await withSeconds('soon')).toMatchObject({ code: 1, stderr: expect.stringContaining('seconds') })
})

test('does not repeat a cause that reading found', async () => {
  const plugin = makePlugin('guard', { hooks: { Stop: commands('node "$CLAUDE_PLUGIN_ROOT/gone.js"') } })
  expect((await probe(plugin)).problems).toHaveLength(1)
})

test.each([
  ['ROOT', [{ code: 'state-in-plugin', message: expect.stringContaining('`seen.log`') }]],
  ['DATA', []],
])('a log under CLAUDE_PLUGIN_%s gets a note if an update would lose it', async (folder, expected) => {
  const hooks = { SessionStart: commands(`date >>"$CLAUDE_PLUGIN_${folder}/seen.log"`) }
  expect((await probe(makePlugin('guard', { hooks }))).problems).toMatchObject(expected)
})

test("hooks see no key and none of the user's folders, and nothing is left", async () => {
  const [TMPDIR, HOME, notes] = [makeFolder(), makeFolder(), makeFolder()]
  const command = `env >"${notes}/env"; touch "$HOME/a" "$TMPDIR/b" "$CLAUDE_PLUGIN_ROOT/c"`
  const plugin = makePlugin('guard', { hooks: { SessionStart: commands(command) } })
  await probe(plugin, { TMPDIR, HOME, ANTHROPIC_API_KEY: 'made-up' })
  expect(readFileSync(join(notes, 'env'), 'utf8')).not.toContain('made-up')
  expect([TMPDIR, HOME, plugin].map(folder => readdirSync(folder))).toEqual([
    [],
    [],
    ['.claude-plugin', 'hooks'],
  ])
})

test.runIf(process.platform === 'linux')('a daemon that a hook starts is ended', async () => {
  const notes = makeFolder()
  const command = `setsid sleep 600 >/dev/null 2>&1 & echo $! >>"${notes}/pids"`
  await probe(makePlugin('guard', { hooks: { Notification: commands(command) } }))
  const pids = readFileSync(join(notes, 'pids'), 'utf8').match(/\d+/g)
  await expect.poll(() => pids.filter(isRunning)).toEqual([])
})

test.each(['SIGINT', 'SIGHUP'])('%s ends the hook and removes the scratch folders', async signal => {
  const [TMPDIR, notes] = [makeFolder(), makeFolder()]
  const plugin = makePlugin('guard', { hooks: { Stop: commands(`touch "${notes}/started"; sleep 600`) } })
  const env = { PATH: process.env.PATH, HOME: makeFolder(), TMPDIR }
  const child = spawn(process.execPath, ['dist/cli.cjs', 'check', plugin, '--probe'], {
    env,
    stdio: 'ignore',
  })
  await expect.poll(() => readdirSync(notes), { timeout: 20_000 }).toEqual(['started'])
  child.kill(signal)
  expect(await once(child, 'exit')).toEqual([null, signal])
  expect(readdirSync(TMPDIR)).toEqual([])
})

test('calls no server, and says what it left out', async () => {
  const requests = []
  const url = await serve((request, response) => response.end(void requests.push(request.url)))
  const register = `export const register = on => {
    on('turn.complete', async ($, e, next) => (await $.http.fetch('${url}'), next(e)))
    on('tool.call', ($, e, next) => next(e))
  }`
  const hooks = { PreToolUse: commands({ type: 'http', url }, { type: 'prompt', prompt: 'Is it safe?' }) }
  const { problems } = await probe(makePlugin('guard', { register, hooks }))
  expect(problems.filter(({ code }) => code === 'not-probed')).toHaveLength(3)
  expect(requests).toEqual([])
})

test("a project's hooks run from a copy of their scripts", async () => {
  const project = makeFolder({
    '.claude/settings.json': {
      hooks: { PreToolUse: commands('sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh') },
    },
    '.claude/hooks/guard.sh': 'touch "$CLAUDE_PROJECT_DIR/litter"\n. "${0%/*}/rules.sh"\n',
    '.claude/hooks/rules.sh': 'if grep -q PRIVATE; then echo Blocked. >&2; fi\n',
  })
  expect((await probe(project)).problems).toMatchObject([{ code: 'refusal-only-said' }])
  expect(readdirSync(project)).toEqual(['.claude'])
})
