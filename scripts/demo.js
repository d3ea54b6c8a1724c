// Shows a mod and then a classic hook refusing `rm -rf` and letting `ls` through. Neither command is really run.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const EXIT_CODES = { 'rm -rf build': 2, ls: 0 }

for (const plugin of ['examples/no-rm-rf', 'examples/no-rm-rf-classic']) {
  for (const [command, expected] of Object.entries(EXIT_CODES)) {
    console.log(`\n$ hookchain run tool.call tool=Bash command='${command}' --plugin ${plugin}\n`)
    const args = ['dist/cli.cjs', 'run', 'tool.call', 'tool=Bash', `command=${command}`, '--plugin', plugin]
    const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' })
    if (status !== expected) process.exitCode = 1
  }
}
