import { type Fields, isFields } from '../data.ts'
import { asObject, asText, type Method, type Methods, pick, takes } from './arguments.ts'

function asDelay(ms: unknown): number {
  if (typeof ms === 'number' && Number.isFinite(ms) && ms >= 0) return ms
  throw new TypeError('The delay must be a number of milliseconds, zero or more.')
}

/** Bytes that are valid UTF-8 reach hooks as text, so that a guard can read them. */
function readable(body: unknown): unknown {
  if (!isFields(body) || typeof body.base64 !== 'string') return body
  const bytes = Buffer.from(body.base64, 'base64')
  const text = bytes.toString()
  return bytes.equals(Buffer.from(text)) ? text : body
}

function request([url, init]: readonly unknown[]): Fields {
  const e = { url: asText(url, 'URL') }
  if (!isFields(init)) return e
  const keys = ['method', 'headers', 'body', 'compress', 'auth', 'socketPath', 'timeoutMs', 'redirect']
  return { ...e, init: pick({ ...init, body: readable(init.body) }, ...keys) }
}

function onChild(defaults: Fields, ...keys: string[]): Method {
  return {
    gather: ([input]) => ({
      token: asText(asObject(input, '{ token }').token, 'token'),
      ...defaults,
      ...pick(input, ...keys),
    }),
  }
}

const SEND = onChild({}, 'text', 'base64')

export const SYSTEM_METHODS: Methods = {
  'clock.sleep': { gather: ([ms]) => ({ ms: asDelay(ms) }), unwrap: () => undefined },
  'clock.after': { gather: ([ms]) => ({ ms: asDelay(ms) }) },
  'clock.every': { gather: ([ms]) => ({ ms: Math.max(1, asDelay(ms)) }) },
  'http.fetch': { gather: request },
  'http.stream': {
    event: 'http.fetch',
    returns: 'stream',
    gather: request,
    unwrap: ({ value }) => (isFields(value) ? { ...value, text: '' } : value),
    chunksOf({ value }, [, , options]) {
      if (!isFields(value) || typeof value.text !== 'string' || value.text === '') return []
      const isBytes = pick(options, 'as').as === 'bytes'
      return [isBytes ? { base64: Buffer.from(value.text).toString('base64') } : { text: value.text }]
    },
  },
  'process.run': {
    gather: ([argv, init]) => ({
      argv,
      ...(isFields(init) && { init: pick(init, 'cwd', 'env', 'stdin', 'timeoutMs', 'terminal', 'sandbox') }),
    }),
  },
  'process.spawn': { ...takes('argv', 'cwd', 'env', 'input', 'sandbox'), returns: 'stream' },
  'process.open': {
    ...takes('argv', 'cwd', 'env', 'sandbox'),
    // A hook that stands in for the program need not make up a token.
    unwrap: ({ value }) => ({ token: crypto.randomUUID(), ...(isFields(value) && value) }),
  },
  'process.send': {
    gather(args, caller) {
      const e = SEND.gather(args, caller)
      return typeof e.base64 === 'string' ? { ...e, text: Buffer.from(e.base64, 'base64').toString() } : e
    },
  },
  'process.end': onChild({}),
  'process.read': onChild({ as: 'text' }, 'as'),
  'process.signal': onChild({ to: 'child' }, 'signal', 'to'),
  'process.close': onChild({}),
  'wasm.compile': takes('base64', 'path'),
}
