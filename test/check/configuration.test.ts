import { describe, expect, test } from 'vitest'
import { makeFolder } from '../support/project.ts'
import { check, handler, mod, traps, withManifest } from './support.ts'

const matching = (matcher, event) => handler({ matcher, event })
const ruled = (rule, fields) => handler({ if: rule, ...fields })
const hooksFile = text => ({ 'hooks/hooks.json': text })
const STOP = '"Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }]'
const SERVER = { '.mcp.json': { mcpServers: { db: { command: 'true' } } } }
const OPTION = { type: 'string', title: 'Level', description: 'How strict.' }
const skill = group => ({
  'skills/a/SKILL.md': `---\nname: a\nhooks:\n  PreToolUse:\n    - ${group}\n      hooks: [{ type: command, command: "true", once: true }]\n---\n`,
})

describe('matchers', () =>
  traps([
    ['wrong case', 'matcher-wrong-case', matching('bash'), matching('Bash|bash')],
    [
      'a typo beside a real name',
      'matcher-never-matches',
      matching('Edit|Wirte'),
      matching('Edit|Write|MultiEdit'),
    ],
    [
      "another agent's name alone",
      'matcher-never-matches',
      matching('Shell'),
      matching('Bash|run_shell_command'),
    ],
    ['spaces between names', 'matcher-space-separated', matching('Edit Write'), matching('Edit, Write')],
    ['spaces in a pattern', 'matcher-never-matches', matching('^(Edit | Write)$'), matching('Edit | Write')],
    [
      'a server without a tool',
      'matcher-server-prefix',
      matching('mcp__memory'),
      matching('mcp__memory__.*'),
    ],
    [
      'single underscores',
      'matcher-never-matches',
      matching('mcp_github_.*'),
      matching('mcp__github__create_issue'),
    ],
    [
      'a permission rule',
      'matcher-is-rule',
      matching('Bash(git *)'),
      ruled('Bash(git *)', { matcher: 'Bash' }),
    ],
    ['a broken expression', 'matcher-invalid', matching('*.py'), matching('Notebook.*')],
    ['a file pattern', 'matcher-never-matches', matching('.*\\.env$'), matching('.*__delete.*')],
    ['a command', 'matcher-never-matches', matching('git commit'), matching('Task')],
    ['slashes around a pattern', 'matcher-never-matches', matching('/Bash/'), matching('^Bash$')],
    [
      'a source that is never sent',
      'matcher-never-matches',
      matching('start', 'SessionStart'),
      matching('startup|compact', 'SessionStart'),
    ],
    [
      'a short notification type',
      'matcher-never-matches',
      matching('idle', 'Notification'),
      matching('agent_completed', 'Notification'),
    ],
    [
      'an event with nothing to match',
      'matcher-ignored',
      matching('deploy', 'UserPromptSubmit'),
      matching('*', 'Stop'),
    ],
    [
      'a glob as a watch list',
      'matcher-never-matches',
      matching('*.env', 'FileChanged'),
      matching('.env|.envrc', 'FileChanged'),
    ],
    [
      "the plugin's own server",
      'matcher-never-matches',
      { ...matching('mcp__db__.*'), ...SERVER },
      { ...matching('mcp__plugin_.*_db__.*'), ...SERVER },
    ],
  ]))

describe('rules', () =>
  traps([
    [
      'at an event with no tool',
      'rule-never-tested',
      ruled('Bash(git *)', { event: 'Stop' }),
      ruled('Bash(git *)', { event: 'PostToolUse' }),
    ],
    ['a list of tools', 'rule-invalid', ruled('Bash|Edit'), ruled('Bash')],
    ['a list of rules', 'rule-invalid', ruled('Bash(git *)|Bash(rm *)'), ruled('Bash(* | sh)')],
    ['wrong case', 'rule-invalid', ruled('bash(git *)'), ruled('mcp__lab__say')],
    [
      'another tool than the matcher',
      'rule-invalid',
      ruled('Edit(*.ts)', { matcher: 'Bash' }),
      ruled('Edit(*.ts)', { matcher: 'Edit' }),
    ],
    [
      'Edit, taken to cover Write',
      'rule-invalid',
      ruled('Edit(*.env)', { matcher: 'Edit|Write' }),
      ruled('Write(.*)'),
    ],
  ]))

describe('fields', () => {
  const http = fields => handler({ type: 'http', url: 'https://example.com/hook', ...fields })
  const headers = { Authorization: 'Bearer $TOKEN' }
  const tool = fields => handler({ type: 'mcp_tool', server: 'lab', tool: 'scan', ...fields })
  const option = (fields, declared) =>
    handler(fields, withManifest({ userConfig: { level: { ...OPTION, ...declared } } }))
  const passed = { args: ['${user_config.level}'] }
  traps([
    ['a timeout in milliseconds', 'timeout-unlikely', handler({ timeout: 5000 }), handler({ timeout: 3600 })],
    ['a tiny timeout', 'timeout-unlikely', handler({ timeout: 0.01 }), handler({ timeout: 0.5 })],
    ['once outside a skill', 'once-ignored', handler({ once: true }), skill('matcher: Bash')],
    [
      'onFailure at Stop',
      'block-ignored',
      handler({ event: 'Stop', onFailure: 'block' }),
      handler({ onFailure: 'block' }),
    ],
    [
      'a header variable that is not allowed',
      'http-variable-not-allowed',
      http({ headers }),
      http({ headers, allowedEnvVars: ['TOKEN'] }),
    ],
    ['a variable in a URL', 'path-not-expanded', http({ url: 'https://example.com/${TEAM}' }), http()],
    [
      'a path that the event lacks',
      'input-field-unknown',
      tool({ input: { path: '${file_path}' } }),
      tool({ input: { path: '${tool_input.file_path}' } }),
    ],
    [
      'an option in shell form',
      'option-in-shell-form',
      option({ command: 'echo ${user_config.level}' }),
      option(passed, { required: true }),
    ],
    [
      'an option with only a default',
      'option-may-be-unset',
      option(passed, { default: 'high' }),
      option({ command: 'echo "$CLAUDE_PLUGIN_OPTION_LEVEL"' }),
    ],
    ['an unknown event', 'unknown-hook-event', handler({ event: 'PreToolCall' }), handler({})],
    ['a timeout as text', 'invalid-handler', handler({ timeout: '5' }), handler({ timeout: 5 })],
    [
      'arguments for input',
      'differs-in-claude-code',
      tool({ arguments: { a: 1 } }),
      tool({ input: { a: 1 } }),
    ],
    ['once without a matcher', 'differs-in-claude-code', skill('description: x'), skill('matcher: "*"')],
  ])
})

describe('files', () => {
  const plain = hooksFile(`{ "hooks": { ${STOP} } }`)
  const manifest = fields => ({ ...plain, ...withManifest(fields) })
  traps([
    [
      'a byte-order mark',
      'refused-by-claude-code',
      hooksFile(`\uFEFF{ "hooks": { ${STOP} } }`),
      hooksFile(`{\r\n"hooks": { ${STOP} } }\r\n`),
    ],
    [
      'a comment',
      'refused-by-claude-code',
      hooksFile(`// Guards\n{ "hooks": { ${STOP} } }`),
      hooksFile(`{ "description": "// Guards", "hooks": { ${STOP} } }`),
    ],
    ['a trailing comma', 'refused-by-claude-code', hooksFile(`{ "hooks": { ${STOP}, } }`), plain],
    ['"hooks" as a list', 'invalid-handler', hooksFile('{ "hooks": [{ "event": "Stop" }] }'), plain],
    ['events outside "hooks"', 'misplaced-hooks', hooksFile(`{ ${STOP} }`), plain],
    [
      'a skills folder that is missing',
      'fails-validation',
      manifest({ skills: './skills' }),
      manifest({ skills: '.' }),
    ],
    [
      'an author as text',
      'fails-validation',
      manifest({ author: 'Ann' }),
      manifest({ author: { name: 'Ann' } }),
    ],
    [
      'a path without ./',
      'refused-by-claude-code',
      manifest({ hooks: 'hooks/hooks.json' }),
      manifest({ hooks: './hooks/hooks.json' }),
    ],
    [
      'an option without a title',
      'refused-by-claude-code',
      manifest({ userConfig: { a: { type: 'string' } } }),
      manifest({ userConfig: { a: OPTION } }),
    ],
    [
      'hooks.json beside the manifest',
      'file-not-read',
      { '.claude-plugin/hooks.json': plain['hooks/hooks.json'] },
      { ...plain, 'hooks.json': plain['hooks/hooks.json'] },
    ],
    ['a module that nothing names', 'file-not-read', { ...mod(''), ...plain }, mod('')],
  ])
})

test.each(['plugin.json', 'hooks/.claude-plugin/plugin.json'])('a manifest at %s is not read', async path => {
  const root = makeFolder(handler({}, { [path]: { name: 'guard', userConfig: {} } }))
  expect((await check([root])).problems).toMatchObject([{ code: 'file-not-read', file: `${root}/${path}` }])
})
