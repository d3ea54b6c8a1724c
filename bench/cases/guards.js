// What `node` and `python3` guards add to a tool call, with a pause between calls as in a conversation.
// BENCH_GUARDS names more plugin folders, separated as in PATH. Their code runs, so isolate the benchmark.
import { basename, delimiter, resolve } from 'node:path'
import { added, guardFolder, timeToolCalls } from '../tool-calls.js'

const PACE = { count: 21, pauseMs: 400 }

const COMMON_JS = `
const { tool_input } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'))
if (/push .*--force/.test(tool_input.command)) {
  console.error('No forced pushes.')
  process.exit(2)
}`

const ES_MODULE = `
let text = ''
for await (const chunk of process.stdin) text += chunk
if (/push .*--force/.test(JSON.parse(text).tool_input.command)) {
  console.error('No forced pushes.')
  process.exit(2)
}`

const PYTHON = `
import json, re, sys
if re.search(r"push .*--force", json.load(sys.stdin)["tool_input"]["command"]):
    print("No forced pushes.", file=sys.stderr)
    sys.exit(2)`

function ownGuard(program, file, source) {
  const command = `${program} "\${CLAUDE_PLUGIN_ROOT}/${file}"`
  return guardFolder('guard', { type: 'command', command }, { [file]: source })
}

async function* measure(guards, bare, title, check) {
  const rows = []
  for (const [name, plugin] of guards) {
    const timed = await timeToolCalls([plugin], PACE)
    check?.(timed)
    rows.push({ work: `Added to a tool call by ${name}`, ...added(timed, bare) })
    yield rows.at(-1)
  }
  const mean = side => rows.reduce((product, row) => product * row[side], 1) ** (1 / rows.length) || undefined
  yield {
    work: `Geometric mean of ${title}`,
    unit: 'ms',
    ours: mean('ours'),
    theirs: mean('theirs'),
    target: 2,
  }
}

function checkRefusal({ refusesForbidden }) {
  if (!refusesForbidden) throw new Error('A guard of the benchmark did not run.')
}

export default async function* () {
  const bare = await timeToolCalls([], PACE)
  const own = [
    ['a `node` guard', ownGuard('node', 'guard.cjs', COMMON_JS)],
    ['a `node` guard that is an ES module', ownGuard('node', 'guard.mjs', ES_MODULE)],
    ['a `python3` guard', ownGuard('python3', 'guard.py', PYTHON)],
  ]
  yield* measure(own, bare, 'these guards', checkRefusal)

  const folders = process.env.BENCH_GUARDS?.split(delimiter).filter(Boolean) ?? []
  const others = folders.map(path => [basename(path), resolve(path)])
  if (others.length > 0) yield* measure(others, bare, `these ${others.length} plugins`)
}
