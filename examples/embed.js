// One turn of an agent, with a list of commands in place of a model: node examples/embed.js
import { fileURLToPath } from 'node:url'
import { createEngine } from 'hookchain'

const plugins = ['no-rm-rf', 'redact-secrets'].map(name => fileURLToPath(new URL(name, import.meta.url)))
const pretendShell = ({ command }) => (command === 'env' ? `GITHUB_TOKEN=ghp_${'x'.repeat(36)}` : 'README.md')

const engine = await createEngine({ plugins })
const session = await engine.startSession({ cwd: process.cwd() })

await session.submitPrompt('Clean up the project.')
for (const command of ['ls', 'env', 'rm -rf build']) {
  console.log(command, '→', await session.callTool({ tool: 'Bash', input: { command } }, pretendShell))
}
await session.finishTurn('Done.')

await engine.close()
