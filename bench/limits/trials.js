// One trial for each way to reach a limit. Given a share of that limit, it sets things up and returns the work to time.
// The work gives what the caller is told, in which `refusal` is found only past the limit.
import { join } from 'node:path'
import { createEngine } from 'hookchain'
import { ENV, folder, modFolder } from '../support.js'

const MB = 2 ** 20
const NESTING = 1000
/** What the limit on events counts for an empty object, and for a field with a key of nine letters. */
const OBJECT_BYTES = 36
const FIELD_BYTES = 77

const hook = body => `export const register = on => { on('tool.call', ($, e, next) => { ${body} }) }`
const GUARD = hook("return e.command === 'ls' ? { deny: 'Judged.' } : next(e)")
const handler = command => ({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } })

const withMod = (source = GUARD) => ({ plugins: [modFolder('guard', source)] })
const withHandler = () => ({ settings: handler('cat > /dev/null; echo Judged. >&2; exit 2') })

const text = bytes => 'x'.repeat(bytes)
const objects = bytes => Array.from({ length: bytes / OBJECT_BYTES }, () => ({}))
const nested = depth => Array.from({ length: depth }).reduce(inner => [inner], 0)
/** Pieces numbered from 0, as many as fill `bytes`. */
function filling(bytes, piece) {
  const pieces = []
  for (let size = 0; size < bytes; size += pieces.at(-1).length) pieces.push(piece(pieces.length))
  return pieces.join('')
}

async function calling(options, input = {}, result = 'ok') {
  const said = []
  const engine = await createEngine({
    ...options,
    dataDir: folder(),
    onProblem: ({ message }) => said.push(message),
  })
  const session = await engine.startSession({ cwd: folder(), env: ENV })
  await session.callTool({ tool: 'Bash', input: { command: 'warm' } }, () => 'ok')
  return async () => {
    const { deny = 'It ran.' } = await session.callTool(
      { tool: 'Bash', input: { command: 'ls', ...input } },
      () => result,
    )
    return [deny.slice(0, 1000), ...said].join(' ')
  }
}

async function loading(options) {
  await createEngine({ ...withMod(), dataDir: folder() })
  return () =>
    createEngine({ ...options, dataDir: folder(), onProblem() {} }).then(
      () => 'It loaded.',
      error => error.message,
    )
}

const printing = output => calling({ settings: handler(`cat "${join(folder({ output }), 'output')}"`) })
const settingsFile = content =>
  loading({ settings: join(folder({ 'settings.json': content }), 'settings.json') })
const code = bytes => filling(bytes, at => `export function f${at}(a: number): number { return a * ${at} }\n`)

function moduleOf(bytes) {
  const names = Array.from({ length: 40 }, (_, at) => `part${at}.ts`)
  const files = Object.fromEntries(
    names.map(name => [`hooks/${name}`, `// ${name}\n${code(bytes / names.length)}`]),
  )
  return {
    plugins: [modFolder('large', `${names.map(name => `import './${name}'\n`).join('')}${GUARD}`, files)],
  }
}

const EVENT = { refusal: /64 MB/, within: /^Judged\.$|: Judged\.$/ }
const DEPTH = { refusal: /1000/, within: EVENT.within }
const OUTPUT = { refusal: /16 MB/, within: /^It ran/ }
const CONFIG = { refusal: /5 MB/, within: /^It loaded/ }

export const TRIALS = {
  'An event of one text, to a mod': {
    ...EVENT,
    at: share => calling(withMod(), { data: text(share * 64 * MB) }),
  },
  'An event of empty objects, to a mod': {
    ...EVENT,
    at: share => calling(withMod(), { data: objects(share * 64 * MB) }),
  },
  'An event of one wide object, to a mod': {
    ...EVENT,
    at: share => {
      const data = {}
      for (let at = 0; at < (share * 64 * MB) / FIELD_BYTES; at++) data[`k${1e7 + at}`] = 0
      return calling(withMod(), { data })
    },
  },
  'An event of numbers, to a mod': {
    ...EVENT,
    at: share => calling(withMod(), { data: Array.from({ length: (share * 64 * MB) / 4 }, () => 0) }),
  },
  'An event of one text, to a handler': {
    ...EVENT,
    at: share => calling(withHandler(), { data: text(share * 64 * MB) }),
  },
  'An event of empty objects, to a handler': {
    ...EVENT,
    at: share => calling(withHandler(), { data: objects(share * 64 * MB) }),
  },
  // Mods get it twice, as `result` and as `text`.
  'A result of one text, to a mod': {
    refusal: /64 MB/,
    within: /^It ran\.$/,
    at: share => calling(withMod(hook('return next(e)')), {}, text(share * 32 * MB)),
  },
  'Nesting, to a mod': { ...DEPTH, at: share => calling(withMod(), { data: nested(share * NESTING) }) },
  'Nesting, to a handler': {
    ...DEPTH,
    at: share => calling(withHandler(), { data: nested(share * NESTING) }),
  },
  "A handler's output of text": { ...OUTPUT, at: share => printing(text(share * 16 * MB)) },
  "A handler's output of JSON lines": {
    ...OUTPUT,
    at: share => printing(filling(share * 16 * MB, at => `{"n":${at}}\n`)),
  },
  "A handler's output of unknown fields": {
    ...OUTPUT,
    at: share => printing(`{${filling(share * 16 * MB, at => `"field${at}":0,`)}"continue":true}`),
  },
  'A settings file of handlers': {
    ...CONFIG,
    at: share => {
      const group = at => `{"matcher":"Tool${at}","hooks":[{"type":"command","command":"check ${at}"}]},\n`
      return settingsFile(`{"hooks":{"PreToolUse":[${filling(share * 5 * MB, group)}]}}`)
    },
  },
  'A settings file of unknown fields': {
    ...CONFIG,
    at: share => settingsFile(`{${filling(share * 5 * MB, at => `"field${at}": 0, // A remark.\n`)}}`),
  },
  'A source file': {
    refusal: /1048576/,
    within: CONFIG.within,
    at: share => loading(withMod(code(share * MB) + GUARD)),
  },
  'A module of 40 files': {
    refusal: /8388608/,
    within: CONFIG.within,
    at: share => loading(moduleOf(share * 8 * MB)),
  },
  "The sandbox's memory": {
    refusal: /2048 MB/,
    within: /^It ran\.$/,
    at: share => {
      const hoard = `globalThis.all = Array.from({ length: e.blocks ?? 0 }, () => new Uint8Array(2 ** 22).fill(1))`
      return calling(withMod(hook(`${hoard}; return next(e)`)), { blocks: Math.round(share * 512) })
    },
  },
}
