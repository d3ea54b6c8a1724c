import { describe } from 'vitest'
import { commands, prints } from '../support/project.ts'
import { bash, node, python, ROOT, traps } from './support.ts'

const DENY = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny' } }
const specific = fields => ({ hookSpecificOutput: { ...DENY.hookSpecificOutput, ...fields } })

/** The same few things, said in each language. */
const LANGUAGES = {
  shell: {
    make: bash,
    start: 'input=$(cat)',
    read: path => `value=$(echo "$input" | jq -r '.${path.join('.')} // empty')`,
    when: (...lines) => `if [ "$value" = x ]; then\n${lines.join('\n')}\nfi`,
    equals: name => `[ "$value" = ${name} ] || exit 0`,
    say: text => `echo "${text}"`,
    complain: text => `echo "${text}" >&2`,
    exit: code => `exit ${code}`,
    answer: value => `cat <<EOF\n${JSON.stringify(value)}\nEOF`,
    variable: name => `value="$${name}"`,
    argument: 'value="$1"',
  },
  jq: { answer: value => `jq -n '${JSON.stringify(value).replace(/"(\w+)":/g, '$1: ')}'` },
  Node: {
    make: node,
    start: "import fs from 'node:fs'\nconst input = JSON.parse(fs.readFileSync(0, 'utf8'))",
    read: path => `const value = input.${path.join('?.')}`,
    when: (...lines) => `if (value === 'x') {\n${lines.join('\n')}\n}`,
    equals: name => `if (value !== '${name}') process.exit(0)`,
    say: text => `console.log('${text}')`,
    complain: text => `console.error('${text}')`,
    exit: code => `process.exit(${code})`,
    answer: value => `console.log(JSON.stringify(${JSON.stringify(value)}))`,
    variable: name => `const value = process.env.${name}`,
    argument: 'const value = process.argv[2]',
  },
  Python: {
    make: python,
    start: 'import json, os, sys\ndata = json.load(sys.stdin)',
    read: path => `value = data${path.map(key => `.get("${key}", {})`).join('')}`,
    when: (...lines) => `if value == "x":\n    ${lines.join('\n    ')}`,
    equals: name => `if value != "${name}":\n    sys.exit(0)`,
    say: text => `print("${text}")`,
    complain: text => `print("${text}", file=sys.stderr)`,
    exit: code => `sys.exit(${code})`,
    answer: value =>
      `print(json.dumps(${JSON.stringify(value).replace('null', 'None').replace('false', 'False').replace('true', 'True')}))`,
    variable: name => `value = os.environ.get("${name}")`,
    argument: 'value = sys.argv[1]',
  },
}

describe.each(Object.keys(LANGUAGES))('%s', language => {
  const { make, start, read, when, equals, say, complain, exit, answer, variable, argument } = {
    ...LANGUAGES.shell,
    ...LANGUAGES[language],
  }
  const script = (lines, fields) => make(lines.join('\n'), fields)
  const guard = (body, fields, path = ['cwd']) => script([start, read(path), when(...body)], fields)
  const refuse = [complain('Blocked: not here.'), exit(2)]
  const reading = (path, fields) => guard(refuse, fields, path)
  const answering = (value, fields) => guard([answer(value)], fields)
  const rewrite = updatedInput =>
    answering(specific({ permissionDecision: 'allow', updatedInput }), { matcher: 'Write' })
  const request = { event: 'PermissionRequest' }
  const stop = { event: 'Stop' }

  traps([
    [
      'exit 1 to block',
      'exit-does-not-block',
      guard([complain('Blocked.'), exit(1)]),
      guard([complain('Blocked.'), exit(1)], { onFailure: 'block' }),
    ],
    [
      'exit 1 as the only way out',
      'exit-does-not-block',
      guard([complain('Use trash.'), exit(1)]),
      guard([complain('yq is not installed.'), exit(1)]),
    ],
    [
      'the reason on stdout',
      'reason-on-stdout',
      guard([say('Blocked.'), exit(2)]),
      guard([answer(DENY), exit(2)]),
    ],
    [
      'a guard in the background',
      'background-cannot-decide',
      guard(refuse, { async: true }),
      guard([say('Seen.')], { async: true }),
    ],
    [
      'a block at SessionStart',
      'block-ignored',
      guard(refuse, { event: 'SessionStart' }),
      guard(refuse, { event: 'UserPromptSubmit' }),
    ],
    [
      'exit 2 at PermissionRequest',
      'block-ignored',
      guard(refuse, request),
      answering(
        { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'deny' } } },
        request,
      ),
    ],
    [
      'a guard at PostToolUse',
      'guard-too-late',
      guard(refuse, { event: 'PostToolUse' }),
      guard([complain('Fix the lint errors.'), exit(2)], { event: 'PostToolUse' }),
    ],
    [
      'a Stop hook that never yields',
      'stop-never-yields',
      guard(refuse, stop),
      reading(['stop_hook_active'], stop),
    ],
    [
      'a decision at the top level',
      'output-misplaced',
      answering({ permissionDecision: 'deny' }),
      answering({ decision: 'block', reason: 'No.' }),
    ],
    [
      'no hookEventName',
      'output-wrong-event',
      answering({ hookSpecificOutput: { permissionDecision: 'deny' } }),
      answering(DENY),
    ],
    [
      'a decision that does not exist',
      'output-wrong-type',
      answering(specific({ permissionDecision: 'block' })),
      answering(specific({ permissionDecision: 'ask' })),
    ],
    [
      'a null',
      'output-wrong-type',
      answering({ ...DENY, systemMessage: null }),
      answering({ ...DENY, suppressOutput: true }),
    ],
    ['an invented field', 'output-ignored', answering({ block: true }), answering({ note: 'seen' })],
    [
      "another event's field",
      'output-ignored',
      answering(specific({ hookEventName: 'Stop' }), stop),
      answering({ systemMessage: 'Done.' }, stop),
    ],
    [
      'a partial rewrite',
      'input-fields-dropped',
      rewrite({ file_path: '/a' }),
      rewrite({ file_path: '/a', content: '' }),
    ],
    [
      'continue: false as a denial',
      'differs-in-claude-code',
      answering({ continue: false }),
      answering({ ...DENY, continue: false }),
    ],
    [
      'text before the JSON',
      'output-not-json',
      script([say('Checking'), answer(DENY)]),
      script([complain('Checking'), answer(DENY)]),
    ],
    [
      'an argument at the top level',
      'input-field-unknown',
      reading(['command']),
      reading(['tool_input', 'command']),
    ],
    [
      'a field in camel case',
      'input-field-unknown',
      reading(['toolInput', 'command']),
      reading(['effort', 'level']),
    ],
    [
      'path for file_path',
      'input-field-unknown',
      reading(['tool_input', 'path'], { matcher: 'Write' }),
      reading(['tool_input', 'path'], { matcher: 'Grep' }),
    ],
    [
      'the response before the call',
      'input-field-unknown',
      reading(['tool_response']),
      reading(['tool_response'], { event: 'PostToolUse' }),
    ],
    [
      'content at Edit',
      'input-field-unknown',
      reading(['tool_input', 'content'], { matcher: 'Edit|Write' }),
      reading(['tool_input', 'content'], { matcher: 'Write' }),
    ],
    [
      "a tool's name in the wrong case",
      'matcher-wrong-case',
      script([start, read(['tool_name']), equals('bash')]),
      script([start, read(['tool_name']), equals('Bash')]),
    ],
    [
      'the input in a variable',
      'variable-unset',
      script([variable('CLAUDE_TOOL_INPUT')]),
      script([variable('SLACK_WEBHOOK')]),
    ],
    [
      'the session id in a variable',
      'variable-unset',
      script([variable('CLAUDE_SESSION_ID')]),
      script([variable('CLAUDE_CODE_SESSION_ID')]),
    ],
    [
      'an option that is not declared',
      'variable-unset',
      script([variable('CLAUDE_PLUGIN_OPTION_LEVEL')]),
      script([variable('CLAUDE_PLUGIN_DATA')]),
    ],
    ['the input as an argument', 'input-field-unknown', script([argument]), script([start])],
  ])
})

describe('one language', () => {
  const COMMAND = 'cmd=$(jq -r .tool_input.command)'
  const two = (event, first, second) => ({
    'hooks/hooks.json': {
      hooks: {
        [event]: [{ hooks: ['a', 'b'].map(name => ({ type: 'command', command: `sh ${ROOT}/${name}.sh` })) }],
      },
    },
    'a.sh': `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...first } })}'`,
    'b.sh': `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...second } })}'`,
  })
  const [allow, deny] = ['allow', 'deny'].map(behavior => ({ decision: { behavior } }))
  const rewrite = { updatedInput: { command: 'ls' } }
  const shared = (answer, ...events) => ({
    'hooks/hooks.json': {
      hooks: Object.fromEntries(events.map(event => [event, commands(`sh ${ROOT}/a.sh`)])),
    },
    'a.sh': `if [ -f a ]; then ${prints(answer)}; fi`,
  })
  const specific = fields => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } })
  const layers = Array.from(
    { length: 12 },
    (_, at) => `def f${at + 1}(e):${`\n    f${at}(e)`.repeat(8)}`,
  ).join('\n')
  const misplaced = { ...specific({ permissionDecision: 'allow' }), additionalContext: 'a' }
  traps([
    [
      'a flaw in a script of several events, at the event that it names alone',
      'output-misplaced',
      shared(misplaced, 'SessionStart', 'PreToolUse'),
      shared(DENY, 'SessionStart', 'PreToolUse'),
    ],
    [
      'a reason under the wrong name, unlike a remark',
      'output-ignored',
      bash(prints(specific({ permissionDecision: 'deny', denyReason: 'a' }))),
      bash(prints(specific({ permissionDecision: 'deny', rule_number: 7 }))),
    ],
    [
      'the older approval at PermissionRequest',
      'output-ignored',
      bash(prints({ decision: 'approve' }), { event: 'PermissionRequest' }),
      bash(prints({ decision: 'approve' })),
    ],
    [
      'a variable with no other source, in a script that exits 0',
      'variable-unset',
      python('tool_name = os.environ.get("CLAUDE_TOOL_NAME", "")\nsys.exit(0)'),
      python('tool_name = os.environ.get("CLAUDE_TOOL_NAME") or json.load(open(0))["tool_name"]'),
    ],
    [
      "a tool's name that is tested where there is no tool, unlike one that is logged",
      'input-field-unknown',
      bash('tool=$(jq -r .tool_name)\n[ "$tool" = Bash ] || exit 0', { event: 'Notification' }),
      bash('tool=$(jq -r .tool_name)\necho "$tool" >> log', { event: 'Notification' }),
    ],
    [
      "exit 1 in a script that cannot exit 2, unlike one that passes on a child's code",
      'exit-does-not-block',
      node('if (signal) process.exit(1)\nprocess.exit(0)'),
      node('if (signal) process.exit(1)\nprocess.exit(code || 0)'),
    ],
    [
      'a wrong field in a function that gets the event, unlike a parameter of the same name',
      'input-field-unknown',
      python('def name(event):\n    return event.get("toolName")\ndata = json.load(sys.stdin)\nname(data)'),
      python('def name(data):\n    return data.get("toolName")\ndata = json.load(sys.stdin)\nname(load())'),
    ],
    [
      'a wrong field that is used, unlike one that is only named',
      'input-field-unknown',
      node('const { toolName } = JSON.parse(fs.readFileSync(0))\nlog(toolName)'),
      node('const { toolName, cwd } = JSON.parse(fs.readFileSync(0))\nlog(cwd)'),
    ],
    [
      'a folder that nobody sets, unless the current one stands in',
      'variable-unset',
      python('root = os.environ.get("CLAUDE_CWD", "")'),
      python('root = os.environ.get("CLAUDE_CWD", os.getcwd())'),
    ],
    [
      'a value from a piped loop, unlike a name that a later loop sets',
      'result-lost',
      bash('last=\nls | while read -r a; do last=$a; done\necho "$last" >&2'),
      bash('last=\nls | while read -r a; do last=$a; done\nfor last in a b; do echo "$last" >&2; done'),
    ],
    [
      'a second read of stdin, unlike one that stands in for the first',
      'stdin-read-twice',
      bash('jq -e .cwd || jq -r .tool_name | grep -q Bash'),
      bash('in=$(cat | iconv -c || cat)'),
    ],
    [
      'exit 1 for the event, unlike one for a wrong argument',
      'exit-does-not-block',
      python('if risky:\n    print("Too risky", file=sys.stderr)\n    sys.exit(1)'),
      python('if mode != "pre":\n    print("Unknown mode", file=sys.stderr)\n    sys.exit(1)'),
    ],
    [
      'a wrong field under many layers of calls',
      'input-field-unknown',
      python(`${layers}\ndef f0(e):\n    return e["toolName"]\nf12(json.load(sys.stdin))`),
      python(`${layers}\ndef f0(e):\n    return e["tool_name"]\nf12(json.load(sys.stdin))`),
    ],
    [
      'an argument taken for the event, unlike an option',
      'input-field-unknown',
      python('if sys.argv[1] == "Bash":\n    log()'),
      python('if len(sys.argv) > 1 and sys.argv[1] == "--reset":\n    log()'),
    ],
    [
      "a notification's text in a variable, unlike a user's own switch",
      'variable-unset',
      python('say(os.environ.get("CLAUDE_NOTIFICATION_MESSAGE"))', { event: 'Notification' }),
      python('play(os.environ.get("CLAUDE_NOTIFICATION_VOLUME", "1"))', { event: 'Notification' }),
    ],
    [
      'stdin read twice',
      'stdin-read-twice',
      bash(`${COMMAND}\ntool=$(jq -r .tool_name)`),
      bash('in=$(cat)\njq .cwd <<<"$in"\njq .cwd a.json'),
    ],
    [
      '/dev/stdin in a shell',
      'stream-opened-by-path',
      bash('in=$(cat /dev/stdin)'),
      bash('echo a | cat /dev/stdin'),
    ],
    [
      '/dev/stdin in Node',
      'stream-opened-by-path',
      node("fs.readFileSync('/dev/stdin')"),
      node('fs.readFileSync(0)'),
    ],
    [
      'exit 2 in a piped loop',
      'exit-swallowed',
      bash('cat | while read -r a; do exit 2; done\nexit 0'),
      bash('while read -r a; do exit 2; done\nexit 0'),
    ],
    [
      'JSON with single quotes',
      'output-invalid-json',
      bash(`echo "{'decision': 'block'}"`),
      bash('echo "{\\"decision\\": \\"block\\"}"'),
    ],
    [
      'a dictionary that is printed',
      'output-invalid-json',
      python('print({"decision": "block"})'),
      python('print({"seen": 1})'),
    ],
    [
      'a command pasted into JSON',
      'output-unescaped',
      bash(`${COMMAND}\necho "{\\"decision\\":\\"block\\",\\"reason\\":\\"$cmd\\"}"`),
      bash(`${COMMAND}\njq -n --arg c "$cmd" '{decision: "block", reason: $c}'`),
    ],
    [
      'JSON on stderr',
      'output-on-stderr',
      bash(`echo '${JSON.stringify(DENY)}' >&2`),
      bash(`echo '{"level":"info"}' >&2`),
    ],
    [
      'an answer through a helper',
      'output-misplaced',
      node("const out = a => console.log(JSON.stringify(a))\nout({ additionalContext: 'a' })"),
      node(
        "const a = { additionalContext: 'a' }\nconsole.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...a } }))",
      ),
    ],
    [
      'a code that main returns',
      'exit-does-not-block',
      python('def main():\n    if a:\n        return 1\n    return 0\nsys.exit(main())'),
      python('try:\n    a()\nexcept Exception:\n    if a:\n        sys.exit(1)'),
    ],
    [
      'CLAUDE_ENV_FILE at the wrong event',
      'variable-unset',
      bash('echo "export A=1" >> "$CLAUDE_ENV_FILE"'),
      bash('echo "export A=1" >> "$CLAUDE_ENV_FILE"', { event: 'SessionStart' }),
    ],
    [
      'an allow that races a denial',
      'differs-in-claude-code',
      two('PermissionRequest', allow, deny),
      two('PermissionRequest', deny, deny),
    ],
    [
      'two rewrites',
      'rewrite-lost',
      two('PreToolUse', rewrite, rewrite),
      two('PreToolUse', rewrite, { additionalContext: 'a' }),
    ],
  ])
})
