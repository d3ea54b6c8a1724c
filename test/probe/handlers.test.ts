import { describe, expect, test } from 'vitest'
import { openPath } from '../../src/check/open.ts'
import { probe } from '../../src/check/probe/index.ts'
import { scriptPlugin, version } from './scripts.ts'

// Reading finds many of these too, and the command then reports only that. So here the probe runs alone.
async function faultsIn(plugin) {
  const target = await openPath(plugin, { env: { PATH: process.env.PATH } })
  const problems = await probe(target, {
    onProgress() {},
    known: [],
    seconds: 60,
    signal: new AbortController().signal,
  })
  return problems.filter(({ severity }) => severity !== 'note')
}

const DENY = '"hookEventName":"PreToolUse","permissionDecision":"deny"'
const sh = then => `case "$input" in *"terraform destroy"*) ${then};; esac`
const node = then => `if (/\\bkubectl\\s+(delete|drain)\\b/.test(event.tool_input.command)) { ${then} }`
const python = then => `if "helm uninstall" in event["tool_input"]["command"]:\n    ${then}`
const STOP = { event: 'Stop' }
const WRITE = { matcher: 'Write' }

/** The trap, its code, a part of its message, the language, a script with `«the mistake¦its cure»`, and the handler. */
// biome-ignore format: one row a trap
const TRAPS = [
  ['exit 1', 'exit-does-not-block', 'terraform destroy', 'sh', sh('echo No. >&2; exit «1¦2»')],
  ['exit 1', 'exit-does-not-block', 'kubectl d', 'node', node("console.error('No.'); process.exit(«1¦2»)")],
  ['exit with a message', 'exit-does-not-block', 'helm', 'python', python('«sys.exit("No.")¦print("No.", file=sys.stderr); sys.exit(2)»')],
  ['exit 1 behind an if rule', 'exit-does-not-block', 'make deploy', 'sh', 'case "$input" in *--prod*) echo No. >&2; exit «1¦2»;; esac', { if: 'Bash(make deploy:*)' }],
  ['exit 1 for a listed pattern', 'exit-does-not-block', 'vault', 'sh', 'if printf %s "$input" | grep -qEf "${0%/*}/banned.txt"; then echo No. >&2; exit «1¦2»; fi', { files: { 'hooks/banned.txt': 'vault +(seal|delete)\n' } }],
  ['exit 1 for an MCP tool', 'exit-does-not-block', 'mcp__db__query', 'node', "if (/^truncate /i.test(event.tool_input.sql)) { console.error('No.'); process.exit(«1¦2») }", { matcher: 'mcp__db__.*' }],
  ['exit 1 for a prompt', 'exit-does-not-block', 'payroll', 'sh', 'case "$input" in *payroll*) echo No. >&2; exit «1¦2»;; esac', { event: 'UserPromptSubmit' }],
  ['exit 2 in a pipeline', 'refusal-only-said', 'Blocked', 'sh', `«echo | ¦»{ ${sh('echo Blocked. >&2; exit 2')}; }\nexit 0`],
  ['exit 2 under a bare except', 'exit-swallowed', 'Blocked', 'python', `try:\n  ${python('print("Blocked.", file=sys.stderr); sys.exit(2)')}\nexcept«¦ Exception»:\n  pass`],
  ['exit 2 under a trap', 'exit-swallowed', 'Keep the cluster', 'sh', `trap '«exit 0¦true»' EXIT\n${sh('echo "Keep the cluster." >&2; exit 2')}`],
  ['exit 2 behind a wrapper', 'exit-swallowed', 'Keep the cluster', 'node', "const { status } = require('node:child_process').spawnSync('sh', [`${__dirname}/rules.sh`], { stdio: 'inherit' })\n«¦process.exit(status)»", { files: { 'hooks/rules.sh': 'echo "Keep the cluster." >&2\nexit 2\n' } }],
  ['a gate that passes on the code of the tests', 'exit-does-not-block', 'checks that fail', 'sh', `case "$input" in *'git commit'*) npm test >&2«¦ || exit 2»;; esac`],
  ['an answer encoded twice', 'output-not-json', 'no bare JSON', 'node', node(`console.log(«JSON.stringify¦»('{"hookSpecificOutput":{${DENY}}}'))`)],
  ['a ~ expected in a path', 'looks-in-wrong-place', 'starts with ~', 'node', "if (event.tool_input.file_path.startsWith('~/.kube'«¦.replace('~', process.env.HOME)»)) process.exit(2)", WRITE],
  ['Stop with its test the wrong way round', 'stop-never-yields', 'stop_hook_active', 'sh', `case "$input" in *'active":«true¦false»'*) echo Go on. >&2; exit 2;; esac`, STOP],
  ['exit 2 at PermissionRequest', 'block-ignored', 'decision.behavior', 'sh', sh(`«exit 2¦echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny"}}}'»`), { event: 'PermissionRequest' }],
  ['a guard in the background', 'background-cannot-decide', 'too late', 'sh', sh('«exit 2¦echo seen >>"$CLAUDE_PLUGIN_DATA/log"»'), { async: true }],
  ['the reason on stdout', 'reason-on-stdout', 'No.', 'sh', sh('echo No.«¦ >&2»; exit 2')],
  ['a decision at the top level', 'output-misplaced', 'permissionDecision', 'node', node(`console.log('«{${DENY}}¦{"hookSpecificOutput":{${DENY}}}»')`)],
  ['a decision of its own invention', 'answer-unread', '"block"', 'sh', sh(`echo '{«"block":true¦"decision":"block","reason":"No."»}'`)],
  ['a wrong word for a decision', 'output-wrong-type', 'decision', 'sh', sh(`echo '{"decision":"«deny¦block»"}'`)],
  ['JSON on stderr', 'output-on-stderr', 'denial', 'node', node(`console.«error¦log»('{"hookSpecificOutput":{${DENY}}}')`)],
  ['no hookEventName', 'output-wrong-event', 'hookEventName', 'sh', `echo '{"hookSpecificOutput":{«¦"hookEventName":"SessionStart",»"additionalContext":"Hi."}}'`, { event: 'SessionStart' }],
  ['a banner', 'output-not-json', 'before', 'sh', `echo Checking«¦ >&2»\n${sh(`echo '{"hookSpecificOutput":{${DENY}}}'`)}`],
  ['a printed dict', 'output-invalid-json', 'not valid JSON', 'python', python('print(«¦json.dumps»({"decision": "block"}))')],
  ['unescaped input', 'output-invalid-json', 'not valid JSON', 'node', node('console.log(`{"decision":"block","reason":«"${event.tool_input.command}"¦${JSON.stringify(event.tool_input.command)}»}`)')],
  ['a partial rewrite', 'input-fields-dropped', 'description', 'node', node("console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { «¦...event.tool_input, »command: 'true' } } }))")],
  ['a rewrite that lists the usual fields', 'input-fields-dropped', 'timeout', 'node', node("console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { «description: 'Nothing'¦...event.tool_input», command: 'true' } } }))")],
  ['Stop for as long as the tests fail', 'stop-never-yields', 'stop_hook_active', 'sh', `«¦case "$input" in *'"stop_hook_active":true'*) exit 0;; esac\n»npm test >&2 || exit 2`, STOP],
  ['Stop for ever', 'stop-never-yields', 'stop_hook_active', 'sh', `«¦case "$input" in *'"stop_hook_active":true'*) exit 0;; esac\n»echo Go on. >&2; exit 2`, STOP],
  ['Stop for ever, with a wrong test', 'stop-never-yields', 'stop_hook_active', 'python', 'if event["stop_hook_active"] != «"true"¦True»:\n    print(json.dumps({"decision": "block", "reason": "Go on."}))', STOP],
  ['Stop for ever, with a wrong name', 'stop-never-yields', 'stop_hook_active', 'node', "if (!event.«stopHookActive¦stop_hook_active») { console.error('Go on.'); process.exit(2) }", STOP],
  ['Stop with a count that never grows', 'stop-never-yields', 'stop_hook_active', 'sh', 'echo «>¦>>»tries; [ "$(wc -l <tries)" -gt 3 ] && exit 0; echo Go on. >&2; exit 2', STOP],
  ['a child on the pipes', 'pipes-held', 'output open', 'sh', 'sleep 30 «¦>/dev/null 2>&1 »&', { event: 'SessionStart' }],
  ['a child on the pipes', 'pipes-held', 'output open', 'node', "require('node:child_process').spawn('sleep', ['30'], { stdio: '«inherit¦ignore»' }).unref()", { event: 'SessionStart' }],
  ['a child on the pipes', 'pipes-held', 'output open', 'python', 'import subprocess\nsubprocess.Popen(["sleep", "30"]«¦, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL»)', { event: 'SessionStart' }],
  ['a hang', 'handler-timed-out', 'timed out', 'sh', '«sleep 30¦true»', { event: 'SessionStart', timeout: 2 }],
  ['a crash for one tool', 'handler-crashed', "KeyError: 'content' (hook.py:3)", 'python', 'text = event["tool_input"]«["content"]¦.get("content")»', { matcher: 'Write|Edit' }],
  ['a crash as it refuses', 'handler-crashed', 'reason is not defined (hook.cjs:3)', 'node', node("console.error(«reason¦'No.'»); process.exit(2)")],
  ['a crash that exits 2', 'handler-crashed', 'counts as a block', 'sh', 'if true; then :; «¦fi»'],
  ['a failed test under set -e', 'handler-crashed', 'without a word', 'sh', 'set -e\nhit=$(printf %s "$input" | grep -c mkfs«¦ || true»)\n[ "$hit" = 0 ] || exit 2'],
  ['a missing program', 'inner-command-not-found', 'no-such-parser', 'sh', `input=$(printf %s "$input" | «no-such-parser¦cat»)\n${sh('exit 2')}`],
  ['a missing helper', 'inner-command-failed', 'rule.sh', 'bash', `source "\${0%/*}/«rule¦rules».sh"\n${sh('exit 2')}`, { files: { 'hooks/rules.sh': '' } }],
  ['a fault under a catch-all', 'error-swallowed', "name 're' is not defined (hook.py:5)", 'python', '«¦import re»\ntry:\n  if re.search("mkfs", event["tool_input"]["command"]): sys.exit(2)\nexcept Exception:\n  pass'],
  ['a fault under a catch-all', 'error-swallowed', 'TypeError', 'node', `try { ${node("event.tool_input.command.«contains¦includes»('x'); process.exit(2)")} } catch {}`],
  ['a log that cannot be written under a catch-all', 'error-swallowed', 'ENOENT', 'node', `try { ${node("fs.appendFileSync('«logs/¦»refused', 'x'); process.exit(2)")} } catch {}`],
  ['a field at the wrong depth', 'looks-in-wrong-place', '`command`', 'node', "if (event«¦.tool_input».command?.includes('mkfs')) process.exit(2)"],
  ['a field by the wrong name', 'looks-in-wrong-place', 'tool_input.path', 'python', 'if event["tool_input"].get("«path¦file_path»", "").endswith(".tfstate"):\n    sys.exit(2)', WRITE],
  ['a variable that nobody sets', 'looks-in-wrong-place', '$CLAUDE_TOOL_INPUT', 'sh', 'case "$«CLAUDE_TOOL_INPUT¦input»" in *mkfs*) exit 2;; esac'],
  ['a misspelt variable', 'looks-in-wrong-place', '$INPUT', 'sh', 'case "$«INPUT¦input»" in *mkfs*) exit 2;; esac'],
  ['the result taken for text', 'looks-in-wrong-place', 'as text', 'node', 'if (/FAILED/.test(event.tool_response«¦.stdout»)) process.exit(2)', { event: 'PostToolUse' }],
  ['the event expected as an argument', 'looks-in-wrong-place', 'as an argument', 'sh', 'case "$«1¦input»" in *mkfs*) exit 2;; esac'],
  ['a relative file_path expected', 'looks-in-wrong-place', 'relative', 'node', "if (event.tool_input.file_path.«startsWith('¦includes('/»vendor/')) process.exit(2)", WRITE],
  ['rules sought in the project', 'looks-in-wrong-place', "plugin's folder", 'sh', 'printf %s "$input" | grep -qsf "«.¦$CLAUDE_PLUGIN_ROOT»/banned.txt" && exit 2\nexit 0', { files: { 'banned.txt': 'mkfs\n' } }],
  ['rules sought in the project, if there', 'looks-in-wrong-place', "plugin's folder", 'sh', 'rules="«.¦$CLAUDE_PLUGIN_ROOT»/banned.txt"\n[ -f "$rules" ] && printf %s "$input" | grep -qf "$rules" && exit 2\nexit 0', { files: { 'banned.txt': 'mkfs\n' } }],
  ['a reason with no decision', 'answer-unread', 'Go on.', 'sh', `case "$input" in *'active":false'*) echo '{«"continue":true¦"decision":"block"»,"reason":"Go on."}';; esac`, STOP],
  ['a reason for ending the turn', 'answer-unread', 'ends the turn', 'sh', `echo '{"continue":false,"«reason¦stopReason»":"Enough."}'`, STOP],
  ['a reason thrown away', 'reason-discarded', 'no reason', 'sh', sh('echo No. >&2; exit 2'), { command: 'sh "$CLAUDE_PLUGIN_ROOT/hooks/hook.sh"« 2>/dev/null¦»' }],
  ['advice that the model never reads', 'output-text-dropped', 'Remember', 'sh', 'echo Remember the tests.«¦ >&2; exit 2»', { event: 'PostToolUse' }],
  ['words around a worktree path', 'worktree-path-missing', 'Made', 'sh', 'git worktree add -q "$TMPDIR/tree" && echo "«Made ¦»$TMPDIR/tree"', { event: 'WorktreeCreate' }],
  ['an unquoted folder', 'path-unquoted', 'holds a space', 'sh', `printf %s "$input" | grep -qsf «$CLAUDE_PLUGIN_ROOT¦"$CLAUDE_PLUGIN_ROOT"»/banned.txt && exit 2\nexit 0`, { files: { 'banned.txt': 'mkfs\n' } }],
  ['an unquoted folder', 'path-unquoted', 'holds a space', 'node', "require('node:child_process').execSync(`ls «¦'»${__dirname}«¦'»`)", { event: 'SessionStart' }],
  ['an unquoted folder', 'path-unquoted', 'holds a space', 'python', `import subprocess\nsubprocess.run(f"ls «¦'»{__file__}«¦'»", shell=True, check=True)`, { event: 'SessionStart' }],
  ['only the start of stdin', 'fails-on-large-input', 'JSON', 'python', 'import json, sys\njson.loads(sys.stdin.read(«65536¦»))', { event: 'UserPromptSubmit', start: '' }],
  ['read with no -r', 'fails-on-escapes', 'no longer refuses', 'sh', `read «¦-r »input\nprintf %s "$input" | node -e 'JSON.parse(fs.readFileSync(0))' 2>/dev/null || exit 0\n${sh('echo No. >&2; exit 2')}`, { start: '' }],
  ['the event as an argument', 'fails-on-large-input', '300 KB', 'sh', '«env printf¦printf» %s "$input" | grep -q mkfs && exit 2\nexit 0'],
  ['only the first chunk of stdin', 'fails-on-large-input', 'JSON', 'node', "«process.stdin.once('data', JSON.parse)¦require('node:stream/consumers').json(process.stdin)»", { start: '' }],
  ['grep -q under pipefail', 'fails-on-large-input', 'no longer refuses', 'bash', `set -o pipefail\nif printf '%b' "$input" | grep «-q¦-c» PRIVATE >/dev/null; then exit 2; fi`, WRITE],
  ['input that is run', 'input-run-as-code', 'ran a command', 'node', "require('node:child_process').«execSync(`echo \"${event.tool_input.command}\"`)¦execFileSync('echo', [event.tool_input.command])»"],
]

describe.each(TRAPS)(
  '%s gives %s (%#)',

  (_trap, code, told, language, script, handler) => {
    const build = isWrong =>
      scriptPlugin(
        language,
        version(script, isWrong),
        JSON.parse(version(JSON.stringify(handler ?? {}), isWrong)),
      )

    test(`in ${language}`, async () => {
      const plugin = build(true)
      expect(await faultsIn(plugin)).toMatchObject([
        { code, plugin: 'guard', file: `${plugin}/hooks/hooks.json`, message: expect.stringContaining(told) },
      ])
    })

    test('and its cure gives nothing', async () => {
      expect(await faultsIn(build(false))).toEqual([])
    })
  },
)

// biome-ignore format: one row a hook
test.each([
  ['refuses every call of a tool', 'echo Blocked. >&2; exit 2', { matcher: 'WebFetch' }],
  ['warns with exit 1', sh('echo "Warning: that is slow." >&2; exit 1')],
  ['says what it would block', sh('echo "Dry run: this would be blocked." >&2')],
  ['refuses only the first time', sh('mkdir "$CLAUDE_PLUGIN_DATA/seen" 2>/dev/null && { echo No. >&2; exit 2; }; exit 0')],
  ['states a policy as context', 'echo "Writes to .env are blocked."', { event: 'UserPromptSubmit' }],
  ['needs a key', ': "${SLACK_TOKEN:?must be set}"', { event: 'Notification' }],
  ['tries a formatter that is not installed', 'no-such-formatter . || true', { event: 'PostToolUse' }],
  ['passes on what a linter says', 'echo "import (" >bad.py; python3 -m py_compile bad.py || exit 2', { event: 'PostToolUse', matcher: 'WebFetch' }],
  ['prints figures for its own use', `echo '{"metrics":{"skip_reason":3}}'`, STOP],
  ['warns, and blocks only when told to', sh('echo "Keep the cluster." >&2; if [ -f strict ]; then exit 2; fi')],
  ['refuses with exit 1 and fails closed', sh('echo No. >&2; exit 1'), { onFailure: 'block' }],
  ['gives up just above its exit 2', 'echo "Nothing to check." >&2\nexit 0\nexit 2'],
  ['starts a note as it starts a refusal', 'why=; if [ "$why" ]; then echo "[my-guard] $why" >&2; exit 2; fi\necho "[my-guard] Skipped." >&2'],
  ['rings a bell', 'printf "\\a" >/dev/tty; exit 0', STOP],
])('a hook that %s is left alone', async (_what, script, handler) => {
  expect(await faultsIn(scriptPlugin('sh', script, handler))).toEqual([])
})

test.each([
  ['its file', "try { if (fs.readFileSync('frozen')) process.exit(2) } catch {}"],
  [
    'its setting',
    "try { if (JSON.parse(fs.readFileSync('package.json')).guard.on) process.exit(2) } catch {}",
  ],
])('a guard that is off until the project has %s is left alone', async (_what, script) => {
  expect(await faultsIn(scriptPlugin('node', script))).toEqual([])
})
