import { resolve } from 'node:path'
import { json } from 'node:stream/consumers'

const RULES = [
  { path: /\/\.env(\.(?!example$)[^/]+)?$/, decision: 'deny', reason: 'It holds secrets.' },
  { path: /\/\.git\//, decision: 'deny', reason: 'Use git to change a repository.' },
  { path: /(-lock\.json|-lock\.yaml|\.lock)$/, decision: 'ask', reason: 'A package manager writes it.' },
]

const event = await json(process.stdin)
const file = resolve(event.cwd, event.tool_input.file_path).replaceAll('\\', '/')
const rule = RULES.find(({ path }) => path.test(file))

if (rule) {
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    permissionDecision: rule.decision,
    permissionDecisionReason: `${file} is protected. ${rule.reason}`,
  }
  console.log(JSON.stringify({ hookSpecificOutput }))
}
