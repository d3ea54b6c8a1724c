import { type Fields, isFields } from '../data.ts'
import type { Caller } from '../row.ts'
import { asJson, asObject, asPath, asText, type Method, type Methods, pick } from './arguments.ts'

/** An undefined version is refused, or a write that was meant to be conditional would overwrite. */
function conditionOf(options: unknown): Fields {
  if (!isFields(options) || !('ifVersion' in options)) return {}
  if (options.ifVersion === undefined)
    throw new TypeError('`ifVersion` must be a version, or 0 for none yet.')
  return { ifVersion: options.ifVersion }
}

/** A conditional write must say whether it happened, so an answer without a version is an error. */
function outcomeOfWrite({ value }: Fields, e: Fields): unknown {
  if (e.ifVersion === undefined || (isFields(value) && typeof value.version === 'number')) return value
  throw new TypeError('A hook answered a call that had `ifVersion` without a version.')
}

function contentOf(data: unknown): Fields {
  if (!isFields(data) || typeof data.base64 !== 'string') return { text: data }
  return { text: Buffer.from(data.base64, 'base64').toString(), base64: data.base64 }
}

function addressOf(reference: unknown): Fields {
  const { plugin, key } = asObject(reference, '{ plugin, key }')
  return { plugin: asText(plugin, 'plugin'), key: asText(key, 'key'), ...pick(reference, 'id') }
}

const FROM_TO: Method = {
  gather: ([from, to], caller) => ({ from: asPath(from, caller), to: asPath(to, caller) }),
}

function inFolder(...keys: string[]): Method {
  return {
    gather: ([input], caller) => ({
      path: asPath(asObject(input, '{ path }').path, caller),
      ...pick(input, ...keys),
    }),
  }
}

function ancestors([request]: readonly unknown[], caller: Caller): Fields {
  const { of } = asObject(request, '{ names }')
  return { ...pick(request, 'names', 'below'), ...(of !== undefined && { of: asPath(of, caller) }) }
}

export const DATA_METHODS: Methods = {
  'fs.read': {
    gather: ([path, options], caller) => ({
      path: asPath(path, caller),
      as: 'text',
      ...pick(options, 'as', 'offset', 'length'),
    }),
  },
  'fs.write': {
    gather: ([path, data, options], caller) => ({
      path: asPath(path, caller),
      ...contentOf(data),
      ...conditionOf(options),
    }),
    unwrap: outcomeOfWrite,
  },
  'fs.remove': {
    gather: ([path, options], caller) => ({ path: asPath(path, caller), ...conditionOf(options) }),
    unwrap: outcomeOfWrite,
  },
  'fs.rename': FROM_TO,
  'fs.copy': FROM_TO,
  'fs.list': { gather: ([path = '.'], caller) => ({ path: asPath(path, caller) }) },
  'fs.exists': { gather: ([path], caller) => ({ path: asPath(path, caller) }) },
  'fs.stat': {
    gather: ([path, options], caller) => ({
      path: asPath(path, caller),
      resolve: false,
      ...pick(options, 'resolve'),
    }),
  },
  'fs.ancestors': { gather: ancestors },
  'store.get': {
    gather: ([key, options]) => ({
      key: asText(key, 'key'),
      ...(isFields(options) && options.isVersioned === true && { isVersioned: true }),
    }),
    unwrap({ value, version }, e) {
      if (!e.isVersioned) return value
      if (typeof version !== 'number')
        throw new TypeError('A hook answered a versioned read without a version.')
      return { value, version }
    },
  },
  'store.set': {
    gather: ([key, value, options]) => ({
      key: asText(key, 'key'),
      value: asJson(value),
      ...conditionOf(options),
    }),
    unwrap: outcomeOfWrite,
  },
  'store.delete': {
    gather: ([key, options]) => ({ key: asText(key, 'key'), ...conditionOf(options) }),
    unwrap: outcomeOfWrite,
  },
  'state.get': { gather: ([reference]) => addressOf(reference) },
  'state.set': {
    gather([reference, value, options], caller) {
      const address = addressOf(reference)
      if (address.plugin !== caller.plugin) {
        throw new TypeError(
          `Only ${address.plugin} may write its state. To change a write, hook \`state.set\`.`,
        )
      }
      return { ...address, value: asJson(value), ...pick(options, 'ifVersion', 'lasts') }
    },
  },
  'settings.read': {
    gather: ([options]) => ({ ...pick(options, 'source'), layers: [] }),
    unwrap({ value }, _e, [options]) {
      const { key } = pick(options, 'key')
      if (typeof key !== 'string') return value
      return isFields(value) && Object.hasOwn(value, key) ? value[key] : undefined
    },
  },
  'env.get': { gather: ([name]) => ({ name: asText(name, 'name') }) },
  'env.set': { gather: ([name, value]) => ({ name: asText(name, 'name'), ...pick({ value }, 'value') }) },
  'vcs.detect': inFolder(),
  'vcs.list': inFolder(),
  'vcs.diff': inFolder('vcs', 'base', 'paths', 'isStatOnly'),
  'vcs.status': inFolder('name', 'vcs', 'since', 'agentId'),
  'vcs.release': inFolder('name', 'vcs', 'agentId', 'isDiscard', 'reason'),
  'vcs.isolate': {
    gather: ([input], caller) => ({
      ...pick(input, 'name', 'for', 'base', 'agentId', 'parentAgentId'),
      from: asPath(asObject(input, '{ name, from }').from, caller),
    }),
  },
}
