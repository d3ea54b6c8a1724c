import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ENV, folder, HOOKCHAIN, modFolder, NODE_START, output, race } from '../support.js'

const SOURCE = `export const register = on => {
  on('tool.call', { tool: 'Bash' }, ($, e, next) => (e.command === 'never' ? { deny: 'No.' } : next(e)))
}`

export default async function* () {
  const home = folder()
  const options = { env: { ...ENV, HOME: home }, cwd: folder() }
  const plugins = Array.from({ length: 10 }, (_, index) => ['--plugin', modFolder(`mod-${index}`, SOURCE)])
  output([...HOOKCHAIN, 'install', 'gemini', ...plugins.flat()], options)
  const { hooks } = JSON.parse(readFileSync(join(home, '.gemini/settings.json'), 'utf8'))

  /** Runs the installed command as the agent does, with its shell. */
  function fire(event, fields) {
    const call = { tool_name: 'run_shell_command', tool_input: { command: 'ls' }, ...fields }
    const input = JSON.stringify({ session_id: 'bench', hook_event_name: event, ...call })
    const answer = output(['sh', '-c', hooks[event][0].hooks[0].command], { ...options, input })
    if (answer) throw new Error(`The bridge did not let the call pass: ${answer}`)
  }

  const began = performance.now()
  fire('SessionStart', { source: 'startup' })
  const startMs = performance.now() - began
  const [beforeMs, afterMs, nodeMs] = await race(
    [
      () => fire('BeforeTool'),
      () => fire('AfterTool', { tool_response: { llmContent: 'a' } }),
      () => output(NODE_START),
    ],
    100,
  )
  output([...HOOKCHAIN, 'uninstall', 'gemini'], options)

  const beside = { unit: 'ms', theirs: nodeMs, against: '`node -e 0`', target: 1 / 1.5 }
  yield { work: 'A bridged event before a tool, 10 mods', ours: beforeMs, ...beside }
  yield { work: 'A bridged event after a tool, 10 mods', ours: afterMs, ...beside }
  yield { work: 'The bridged event that starts the resident process', unit: 'ms', ours: startMs }
}
