import { bash, handler, node, python, ROOT, traps } from './support.ts'

const SH = '#!/bin/sh\nexit 0\n'
const GUARD = '#!/bin/sh\nif grep -q secret; then echo "No." >&2; exit 2; fi\n'
const BASH = '#!/bin/sh\n[[ -n "$HOME" ]]\n'
const run = (command, files = { 'bin/guard': SH }, fields = {}) => handler({ command, ...fields }, files)
const direct = (text, name = 'bin/guard') => run(`${ROOT}/${name}`, { [name]: text })
const guarding = command => run(command.replace('GUARD', `${ROOT}/bin/guard`), { 'bin/guard': GUARD })
const exec = (command, ...args) => run(command, { 'a.js': '' }, { args })

traps([
  [
    'a script that is missing',
    'command-not-found',
    run(`${ROOT}/bin/gaurd`),
    run(`[ -x ${ROOT}/x ] && ${ROOT}/x || true`),
  ],
  [
    'a program that is missing',
    'command-not-found',
    run('no-such-program'),
    run('command -v no-such-program && no-such-program'),
  ],
  [
    'a neighbour that is missing',
    'command-not-found',
    bash('DIR="$(cd "$(dirname "$0")" && pwd)"\nexec sh "$DIR/gone.sh"'),
    bash('exec true "$(dirname "$0")/gone.sh"'),
  ],
  [
    'a program that a script lacks',
    'inner-command-not-found',
    bash('x=$(no-such-program)'),
    bash('if [ "$(uname)" = Darwin ]; then no-such-program; fi'),
  ],
  [
    'no run bit',
    'command-not-executable',
    direct(SH, 'guard.sh'),
    run(`sh ${ROOT}/guard.sh`, { 'guard.sh': SH }),
  ],
  [
    'a #! line that names nothing',
    'command-not-found',
    direct('#!/usr/bin/no-such-shell\n'),
    direct('#!/usr/bin/env sh\n'),
  ],
  ['no #! line', 'script-interpreter', direct('import sys\n', 'bin/a.py'), direct('exit 0\n', 'bin/a.sh')],
  ['a mark before the #! line', 'script-interpreter', direct(`\uFEFF${SH}`), node('\uFEFFprocess.exit(0)')],
  ['the wrong interpreter', 'script-interpreter', run(`bash ${ROOT}/a.py`, { 'a.py': '' }), python('')],
  [
    'CRLF in the #! line',
    'script-line-endings',
    direct('#!/usr/bin/env node\r\n'),
    node('#!/usr/bin/env node\r\n'),
  ],
  ['CRLF in a shell script', 'script-line-endings', bash('exit 0\r'), python('import sys\r')],
  ['a relative path', 'path-relative', run('./bin/guard'), run(`cd ${ROOT} && ./bin/guard`)],
  ["the author's own path", 'path-outside-plugin', run('sh /Users/ann/guard.sh'), run('sh "$HOME/guard.sh"')],
  [
    'a path above the plugin',
    'path-outside-plugin',
    run(`sh ${ROOT}/../shared/a.sh`),
    run(`${ROOT}/bin/../bin/guard`),
  ],
  [
    'no quotes',
    'path-unquoted',
    run('${CLAUDE_PLUGIN_ROOT}/bin/guard'),
    run('DIR=${CLAUDE_PLUGIN_ROOT}; "$DIR/bin/guard"'),
  ],
  [
    'single quotes',
    'path-not-expanded',
    run("sh '${CLAUDE_PLUGIN_ROOT}/bin/guard'"),
    run(`sh -c '${ROOT}/bin/guard'`),
  ],
  [
    'backslashes',
    'path-not-expanded',
    run('sh "${CLAUDE_PLUGIN_ROOT}\\bin\\guard"'),
    run('sh "$CLAUDE_PLUGIN_ROOT/bin/guard"'),
  ],
  [
    'a whole line with args',
    'exec-form-has-shell',
    exec('node ${CLAUDE_PLUGIN_ROOT}/a.js'),
    exec('node', '${CLAUDE_PLUGIN_ROOT}/a.js'),
  ],
  [
    'a shell variable in args',
    'exec-form-has-shell',
    exec('node', '$CLAUDE_PLUGIN_ROOT/a.js'),
    exec('sh', '-c', 'node "$CLAUDE_PLUGIN_ROOT/a.js"'),
  ],
  [
    'bash syntax in a command',
    'bash-under-sh',
    run('[[ -n "$HOME" ]]', {}, { shell: 'bash' }),
    run(`bash -c '[[ -n "$HOME" ]]'`),
  ],
  ['bash syntax under #!/bin/sh', 'bash-under-sh', direct(BASH), bash(BASH)],
  ['a quote that is never closed', 'script-syntax', run('echo "a'), run('echo "a"')],
  [
    'JavaScript that does not parse',
    'script-syntax',
    node('if (a {'),
    run(`node ${ROOT}/a.cjs`, { 'a.cjs': 'if (!process) return' }),
  ],
  [
    'require in an ES module',
    'script-syntax',
    node("const fs = require('fs')"),
    node("import fs from 'node:fs'"),
  ],
  [
    'a package that is not shipped',
    'script-import-missing',
    node("import 'minimatch'"),
    { ...node("import './lib.mjs'"), 'lib.mjs': '' },
  ],
  ['|| true after a guard', 'exit-swallowed', guarding('GUARD || true'), run(`${ROOT}/bin/guard || true`)],
  [
    'a guard piped to a log',
    'exit-swallowed',
    guarding('GUARD | tee -a /tmp/log'),
    guarding('tee -a /tmp/log | GUARD'),
  ],
  ['a command after a guard', 'exit-swallowed', guarding('GUARD; echo done'), guarding('GUARD && echo done')],
  [
    'a variable from an old guide',
    'variable-unset',
    run('echo "$file_path"'),
    run('file_path=$(jq -r .tool_input.file_path); echo "$file_path"'),
  ],
  [
    'a misspelt folder variable',
    'variable-unset',
    run('sh "${CLAUDE_PLUGIN_DIR}/bin/guard"'),
    run('sh "${PLUGIN_ROOT:-$CLAUDE_PLUGIN_ROOT}/bin/guard"'),
  ],
])
