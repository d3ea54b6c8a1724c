const OBSERVE = `
const fds = fs.readdirSync('/proc/self/fd').map(fd => {
  try { return fd + ' ' + fs.readlinkSync('/proc/self/fd/' + fd).replace(/\\d+/g, '') } catch { return fd }
})
const status = fs.readFileSync('/proc/self/status', 'utf8').match(/^(Umask|SigBlk|SigIgn|SigCgt):.*/gm)
const flags = [0, 1, 2].map(fd => fs.readFileSync('/proc/self/fdinfo/' + fd, 'utf8').match(/flags.*/)[0])
console.log(JSON.stringify({
  fds, status, flags, argv: process.argv, argv0: process.argv0, execArgv: process.execArgv, execPath: process.execPath,
  title: process.title, env: Object.entries(process.env), cwd: process.cwd(), globals: Reflect.ownKeys(globalThis).map(String),
  keys: Object.keys(process), listeners: process.eventNames(), active: process.getActiveResourcesInfo(),
  parent: process.ppid === ${process.pid} || fs.readFileSync('/proc/' + process.ppid + '/cmdline', 'utf8'),
  stack: new Error().stack, match: RegExp.lastMatch, stdin: fs.readFileSync(0, 'utf8'),
}, null, 1))`

const COMMON_JS = `const fs = require('fs')
${OBSERVE}
console.log(require.main === module, module.id, module.parent, module.paths, module.children.length, module.isPreloading)
console.log(Object.keys(require.cache), require('module')._pathCache)`

const ESM = `import fs from 'node:fs'\n${OBSERVE}\nconsole.log(import.meta.url)`

const script = (source, name = 'hook.js') => ({ handler: `node ${name}`, files: { [name]: source } })
const direct = source => ({
  handler: { type: 'command', command: 'node', args: ['hook.js'] },
  files: { 'hook.js': source },
})
const KILL = signal => `process.kill(process.pid, '${signal}'); setTimeout(() => {}, 9000)`

/** By name: a handler, its files, and a part of what the ordinary run prints or is said to have done. */
export const NODE_SCRIPTS = {
  'CommonJS sees everything': { ...script(COMMON_JS), shows: 'true . null' },
  'in exec form': { ...direct(COMMON_JS), shows: '"parent": true' },
  'an ES module': { ...script(ESM, 'hook.mjs'), shows: 'file://' },
  'an ES module by its package': {
    handler: 'node a/hook.js',
    files: { 'a/hook.js': ESM, 'a/package.json': { type: 'module' } },
    shows: 'file://',
  },
  'quotes, variables and flags': {
    handler: `node --no-warnings "$CLAUDE_PROJECT_DIR"/'a b.js' \${WORD} "$TEXT" a\\ b ~/x --flag '' # note`,
    files: { 'a b.js': COMMON_JS },
    env: { WORD: 'one', TEXT: '$(two) *' },
    shows: '$(two) *',
  },
  'code on the command line': {
    handler: `node -e "require('./hook.js')" x y`,
    files: { 'hook.js': COMMON_JS },
    shows: '"-e"',
  },
  "the user's own NODE_OPTIONS": {
    ...script(`${COMMON_JS}; console.log(require('v8').getHeapStatistics().heap_size_limit)`),
    env: { NODE_OPTIONS: '--max-old-space-size=300 ' },
    shows: 'size=300 "',
  },
  'an empty NODE_OPTIONS': { ...script(COMMON_JS), env: { NODE_OPTIONS: '' }, shows: 'NODE_OPTIONS' },
  children: {
    handler: 'node parent.js',
    files: {
      'hook.js': COMMON_JS,
      'parent.js': `const { execSync, fork } = require('child_process')
        execSync('env; ls /proc/self/fd; node hook.js', { stdio: 'inherit' })
        require('fs').writeFileSync('forked.js', 'process.send(process.execArgv)')
        fork('forked.js').on('message', console.log)`,
    },
    shows: 'CLAUDECODE=1',
  },
  'a worker': {
    ...script(`const { Worker, isMainThread } = require('worker_threads')
      if (isMainThread) new Worker(__filename)
      else console.log('worker', Object.keys(require.cache), process.execArgv, process.env.NODE_OPTIONS)`),
    shows: 'worker',
  },
  'stdin as a stream': {
    ...script(`process.stdin.on('end', () => console.log('end')).pipe(process.stdout)`),
    shows: 'end',
  },
  'stdin made non-blocking, then read at once': {
    ...script(`process.stdin.isTTY; console.log(require('fs').readFileSync(0, 'utf8'))`),
    shows: 'PreToolUse',
  },
  'more stdin than a socket holds': {
    ...script(`console.log(require('fs').readFileSync(0).length > 3e6)`),
    input: { tool_name: 'Write', tool_input: { content: 'é'.repeat(2e6) } },
    shows: 'true',
  },
  'clocks and timers': {
    ...script(`const started = Date.now()
      const ages = [process.uptime() * 1000, performance.now(), started - performance.timeOrigin]
      console.log(Math.max(...ages) - Math.min(...ages) < 500)
      setTimeout(() => console.log('waited', Date.now() - started >= 199), 200)`),
    idleMs: 1000,
    shows: 'true\nwaited true',
  },
  'a patched built-in reaches an import': {
    ...script(
      `require('os').hostname = () => 'patched'; import('node:os').then(os => console.log(os.hostname()))`,
    ),
    shows: 'patched',
  },
  'exit 2': { ...script(`console.error('No.'); process.exitCode = 2`), shows: 'No.' },
  'a throw': { ...script(`function f() { throw new Error('thrown') }\nf()`), shows: 'at f' },
  'a rejection in an ES module': {
    ...script(`await Promise.reject(new Error('rejected'))`, 'hook.mjs'),
    shows: 'rejected',
  },
  'an await that never ends': { ...script('await new Promise(() => {})', 'hook.mjs'), shows: 'exit 13' },
  'a syntax error': { ...script('let let'), shows: 'SyntaxError' },
  'a missing script': { handler: 'node gone.js', shows: 'MODULE_NOT_FOUND' },
  'a missing import': { ...script(`import './gone.mjs'`, 'hook.mjs'), shows: 'ERR_MODULE_NOT_FOUND' },
  'a signal under a shell': { ...script(KILL('SIGTERM')), shows: /143|SIGTERM/ },
  'a signal in exec form': { ...direct(KILL('SIGKILL')), shows: 'SIGKILL' },
  'a timeout': {
    handler: { type: 'command', command: 'node hook.js', timeout: 0.5 },
    files: { 'hook.js': 'setTimeout(() => {}, 60_000)' },
    idleMs: 600,
    shows: 'timed out',
  },
}
