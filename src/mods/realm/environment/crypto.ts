import { bytesOf } from './bytes.ts'
import { namedError } from './errors.ts'
import { borrow, type WebServices } from './services.ts'

const MAX_RANDOM_BYTES = 65_536

export function cryptoGlobals(services: WebServices): Record<string, unknown> {
  const digestLengths = new Map([
    ['SHA-1', 20],
    ['SHA-256', 32],
    ['SHA-384', 48],
    ['SHA-512', 64],
  ])

  async function digest(algorithm: string | { name: string }, data: unknown): Promise<ArrayBuffer> {
    const name = `${typeof algorithm === 'string' ? algorithm : algorithm.name}`.toUpperCase()
    const length = digestLengths.get(name)
    if (!length) {
      throw namedError('NotSupportedError', `${name} is not one of ${[...digestLengths.keys()].join(', ')}.`)
    }
    const bytes = bytesOf(data)
    const hash = new Uint8Array(length)
    borrow(() => services.digest(name, bytes, hash))
    return hash.buffer
  }

  function getRandomValues<T>(array: T): T {
    const bytes = bytesOf(array)
    if (bytes.length > MAX_RANDOM_BYTES) {
      throw namedError('QuotaExceededError', `getRandomValues fills at most ${MAX_RANDOM_BYTES} bytes.`)
    }
    borrow(() => services.fillRandom(bytes))
    return array
  }

  const randomUUID = (): string => borrow(services.randomUuid)

  return { crypto: Object.freeze({ randomUUID, getRandomValues, subtle: Object.freeze({ digest }) }) }
}
