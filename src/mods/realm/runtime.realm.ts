import { toHookStream } from '../stream.ts'
import { link } from './linker.ts'
import { stateHelpers } from './state-helpers.ts'

/**
 * The little that must live inside a plugin's context. A promise's handlers run in the queue of the context
 * that made them, so these are what keep a plugin's code under its own time limit.
 */
const runtime = {
  link,
  toHookStream,
  stateHelpers,
  object: (): Record<string, unknown> => ({}),
  array: (): unknown[] => [],
  /** What the engine's proxies stand on, so that they belong to this context and read as frozen. */
  emptyObject: Object.freeze({}),
  emptyFunction: Object.freeze(() => {}),
  Promise,

  error(name: string, message: string): Error {
    const error = new (name === 'TypeError' ? TypeError : name === 'RangeError' ? RangeError : Error)(message)
    if (name && name !== error.name) error.name = name
    return error
  },

  controller: (): AbortController => new AbortController(),

  watch(promise: unknown, onValue: (value: unknown) => void, onError: (error: unknown) => void): void {
    Promise.resolve(promise).then(
      value => onValue(value),
      error => onError(error),
    )
  },
}

export type Runtime = typeof runtime
export default runtime
