import { bash, mod, node, python, traps } from '../check/support.ts'
import { version } from './scripts.ts'

// These mistakes leave a hook quiet whatever is fired at it, so reading has to find them.
const inMod = body =>
  mod(`on('tool.call', { tool: 'Bash' }, async ($, e, next) => {\n${body}\nreturn next(e)\n})`)
const NODE =
  "import fs from 'node:fs'\nconst { command } = JSON.parse(fs.readFileSync(0, 'utf8')).tool_input\n"
const PYTHON = 'import json, sys\n'
const REFUSE = '{ echo No. >&2; exit 2; }'

// biome-ignore format: one row a trap
const TRAPS = [
  ['quoted text in a case', 'value-keeps-quotes', bash, `file=$(jq «¦-r» .tool_input.file_path)\ncase "$file" in *.env) ${REFUSE};; esac`],
  ['quoted text in a test, unless it is searched', 'value-keeps-quotes', bash, `c=$(jq .tool_input.command)\n[[ $c == «¦*»sudo* ]] && ${REFUSE}\nexit 0`],
  ['quoted text under an anchored grep', 'value-keeps-quotes', bash, `if jq .tool_input.command | grep -q '«^¦»sudo'; then ${REFUSE}; fi`],
  ['a flag set in a piped loop', 'result-lost', bash, `bad=0\n«cat | ¦»while read -r line; do bad=1; done\nif [ "$bad" = 1 ]; then ${REFUSE}; fi`],
  ['a here-document on stdin', 'event-never-read', bash, "python3 «- <<¦/dev/fd/3 3<<»'END'\nimport json, sys\njson.load(sys.stdin)\nEND"],
  ['an exit before the listener runs', 'event-never-read', node, "process.stdin.on('data', () => process.exit(2))\n«process.exit(0)¦»"],
  ['an exit before an async main ends', 'event-never-read', node, 'async function main() { for await (const _ of process.stdin); }\n«¦await »main()\nprocess.exit(0)'],
  ['a main that nothing calls', 'event-never-read', python, `${PYTHON}def main():\n    json.load(sys.stdin)\n«¦main()»`],
  ["main's result dropped", 'exit-swallowed', python, `${PYTHON}def main():\n    return 2\n«main()¦sys.exit(main())»`],
  ['an async helper with no await', 'promise-not-awaited', node, `${NODE}const isSafe = async text => text === 'ls'\nif (!«¦await »isSafe(command)) process.exit(2)`],
  ['an async helper with no await, in a mod', 'promise-not-awaited', inMod, "async function isSafe() { return false }\nif (!«¦await »isSafe()) return { deny: 'No.' }"],
  ['a denial returned from forEach', 'result-lost', inMod, "«['rm'].forEach(word => ¦for (const word of ['rm']) »{ if (e.command === word) return { deny: 'No.' } }«)¦»"],
  ['alternatives for basic grep', 'pattern-misread', bash, `if grep -q«¦E» 'mkfs|reboot'; then ${REFUSE}; fi`],
  ['a digit class for extended grep', 'pattern-misread', bash, `if grep -qE 'chmod «\\d¦[0-9]»77'; then ${REFUSE}; fi`],
  ['a quoted pattern after =~', 'pattern-misread', bash, `re='rm +-rf'\nif [[ $(cat) =~ «"$re"¦$re» ]]; then ${REFUSE}; fi`],
  ['a backslash lost in a string', 'pattern-misread', node, `${NODE}if (new RegExp('rm«¦\\»\\s+-rf').test(command)) process.exit(2)`],
  ['a word boundary in a plain string', 'pattern-misread', python, `import re, sys\nif re.search(«¦r»"\\bsudo\\b", sys.stdin.read()):\n    sys.exit(2)`],
  ['a question on no terminal', 'question-unseen', bash, 'read -r «-p "Sure? " ¦»line'],
  ['a relative path in a matcher', 'matcher-never-matches', mod, "on('tool.call', { tool: 'Read', file_path: «'.env'¦/\\.env$/» }, () => ({ deny: 'No.' }))"],
  ['a catch that refuses in the wrong words', 'hook-broke-contract', mod, "on('tool.call', ($, e, next) => next(e)).catch(() => ({ «block¦deny»: 'No.' }))"],
  ['a sleep past the grace of a catch', 'hook-timed-out', mod, "on('tool.call', ($, e, next) => next(e)).catch(async ($, e, next) => (await $.clock.sleep(«3000¦10»), next(e)))"],
  ["a sleep past the session's end", 'hook-timed-out', mod, "on('«session.end¦turn.complete»', async ($, e, next) => (await $.clock.sleep(3000), next(e)))"],
  ['a guard of commands that can fail', 'guard-fails-open', mod, "on('command.run', async ($, e, next) => ((await $.store.get('off')) ? { text: 'No.' } : next(e)))«¦.catch(() => ({ text: 'No.' }))»"],
  ['a glob in single brackets', 'pattern-misread', bash, `c=$(cat)\nif «[ "$c" == *mkfs* ]¦[[ "$c" == *mkfs* ]]»; then ${REFUSE}; fi`],
  ['a glob in quotes', 'pattern-misread', bash, `case "$(cat)" in «"*.pem"¦*".pem"») ${REFUSE};; esac`],
  ["a helper's denial dropped", 'result-lost', inMod, "const refuse = deny => ({ deny })\nif (e.command) «¦return »refuse('No.')"],
  ['a rewrite that is not passed on', 'result-lost', inMod, "const quiet = { ...e, command: 'true' }\n«¦if (e.command) return next(quiet)»"],
  ['a guard behind a hook that answers', 'hook-unreachable', mod, "on('tool.check', { tool: '«Bash¦Read»' }, () => ({ decision: 'allow' }))\non('tool.check', { tool: 'Bash' }, () => ({ decision: 'deny' }))"],
  ['a throw to refuse', 'exit-does-not-block', node, `${NODE}if (!command) throw new Error('«That is not allowed.¦The event has no command.»')`],
  ['a raise to refuse', 'exit-does-not-block', python, `${PYTHON}if not json.load(sys.stdin):\n    raise ValueError("«That is not allowed.¦The event is empty.»")`],
]

traps(
  TRAPS.map(([name, code, make, text]) => [
    name,
    code,
    make(version(text, true)),
    make(version(text, false)),
  ]),
)
