import { folder, HOOKCHAIN, largeMod, modFolder, raceCommands } from '../support.js'

const MOD = `export const register = on => {
  on('tool.call', { tool: 'Bash' }, ($, e, next) =>
    e.command.includes('rm -rf') ? { deny: 'No.' } : next(e),
  )
}
`

const HANDLER = { type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/guard.mjs"' }
const SCRIPT = `import { readFileSync } from 'node:fs'
if (JSON.parse(readFileSync(0, 'utf8')).tool_input.command.includes('rm -rf')) {
  console.error('No.')
  process.exit(2)
}
`

const CASES = [
  ['a small mod', () => modFolder('guard', MOD), 2],
  ['a mod of 200 files', () => largeMod('guard', MOD), 2],
  [
    'a classic hook; only hookchain reads its script',
    () =>
      folder({
        '.claude-plugin/plugin.json': { name: 'guard' },
        'hooks/hooks.json': { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [HANDLER] }] } },
        'guard.mjs': SCRIPT,
      }),
  ],
]

export default async function* () {
  for (const [input, make, target] of CASES) {
    const dir = make()
    const [ours, theirs] = await raceCommands([
      [...HOOKCHAIN, 'check', '--strict', dir],
      ['claude', 'plugin', 'validate', dir],
    ])
    yield { work: `\`check\`, ${input}`, unit: 'ms', ours, theirs, target }
  }
}
