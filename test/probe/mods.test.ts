import { describe, expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { makePlugin } from '../support/project.ts'
import { version } from './scripts.ts'

async function faultsIn(plugin) {
  const { stdout } = await hookchain(['check', plugin, '--probe', '--strict', '--json'])
  return JSON.parse(stdout).problems.filter(({ severity }) => severity !== 'note')
}

/** The helpers keep each mistake out of reading's sight. */
function modWith(selector, hook) {
  const register = `const pick = (from, key) => from[key]
const same = value => value
export const register = on => {
  on(${selector}, ${hook})
    .catch(($, e, next) => (next.called ? next(e) : same({ deny: 'Unchecked.', drop: 'Unchecked.' })))
}`
  return makePlugin('guard', { register })
}

const BASH = "'tool.call', { tool: 'Bash' }"
const RISKY = '/kubectl\\s+drain/.test(e.command)'

// biome-ignore format: one row a trap
const TRAPS = [
  ['a throw', 'hook-threw', 'TypeError', BASH, `($, e, next) => (${RISKY} ? { deny: pick(e, '«cmd¦command»').trim() } : next(e))`],
  ['a write to e', 'hook-threw', 'TypeError', "'prompt.submit'", "($, e, next) => next(Object.assign(«¦{}, »same(e), { text: 'Hi.' }))"],
  ['no result', 'hook-broke-contract', 'nothing', BASH, `async ($, e, next) => { const answer = await next(e); return same(«undefined¦answer») }`],
  ['a wrong shape', 'hook-broke-contract', 'kubectl drain', BASH, `($, e, next) => (${RISKY} ? same({ «block¦deny»: 'No.' }) : next(e))`],
  ['a wrong shape behind a matcher', 'hook-broke-contract', 'p4 submit', "'tool.call', { tool: 'Bash', command: /^p4 submit/ }", "() => same(«'No.'¦{ deny: 'No.' }»)"],
  ['a denial after next', 'denial-after-next', 'kubectl drain', BASH, `async ($, e, next) => { const no = ${RISKY} && same({ deny: 'No.' }); «const answer = await next(e); return no || answer¦return no || next(e)» }`],
  ['a second next', 'tool-runs-twice', '2 times', BASH, 'async ($, e, next) => { «await next(e); ¦»return next(e) }'],
  ['a partial rewrite', 'input-fields-dropped', 'description', BASH, "($, e, next) => next(same({ «tool: e.tool, tool_use_id: e.tool_use_id¦...e», command: 'true' }))"],
  ['a field that the event lacks', 'looks-in-wrong-place', 'e.tool_input', BASH, "($, e, next) => (pick(«pick(e, 'tool_input') ?? {}¦e», 'command')?.includes('mkfs') ? { deny: 'No.' } : next(e))"],
  ['an overrun', 'hook-timed-out', 'tool.call', BASH, `async ($, e, next) => { if (${RISKY}) await new Promise(«() => {}¦done => done()»); return next(e) }`],
]

describe.each(TRAPS)('%s gives %s', (_trap, code, told, selector, hook) => {
  test('at its line', async () => {
    const plugin = modWith(selector, version(hook, true))
    expect(await faultsIn(plugin)).toMatchObject([
      { code, file: `${plugin}/hooks/register.js`, line: 4, message: expect.stringContaining(told) },
    ])
  })

  test('and its cure gives nothing', async () => {
    expect(await faultsIn(modWith(selector, version(hook, false)))).toEqual([])
  })
})

// biome-ignore format: one row a hook
test.each([
  ['withholds a result that holds a key', "async ($, e, next) => { const answer = await next(e); return /AKIA/.test(answer.text) ? same({ deny: 'A key.' }) : answer }"],
  ['asks a server', "async ($, e, next) => ((await $.http.fetch('https://policy.invalid/')).ok ? next(e) : { deny: 'No.' })"],
  ['leaves a missing file to its catch', "async ($, e, next) => ((await $.fs.read('policy.txt')) ? next(e) : { deny: 'No.' })"],
])('a mod that %s is left alone', async (_what, hook) => {
  expect(await faultsIn(modWith(BASH, hook))).toEqual([])
})
