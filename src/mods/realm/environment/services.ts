export const URL_PARTS = [
  'href',
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const

export type UrlPart = (typeof URL_PARTS)[number]
export type UrlParts = Readonly<Record<UrlPart, string>>

/**
 * What the sandbox lends to a context. An outer object would give a mod the outer realm through its
 * `constructor`, so these return primitives (JSON for anything larger) or fill the context's own buffers.
 */
export interface WebServices {
  /** `UrlParts` as JSON. */
  parseUrl(input: string, base: string | undefined): string
  /** `UrlParts` as JSON. */
  editUrl(href: string, part: UrlPart, value: string): string
  /** Name and value pairs as JSON. */
  parseQuery(query: string): string
  formatQuery(pairs: string): string
  utf8Length(text: string): number
  /** `{ read, written }` as JSON. */
  encodeUtf8(text: string, target: Uint8Array): string
  decodeUtf8(bytes: Uint8Array, fatal: boolean): string
  atob(text: string): string
  btoa(text: string): string
  randomUuid(): string
  fillRandom(target: Uint8Array): void
  digest(algorithm: string, bytes: Uint8Array, target: Uint8Array): void
  now(): number
}

/** Calls a service. What it throws, even a stack overflow, belongs to the outer realm and is replaced. */
export function borrow<T>(call: () => T, failure: () => Error = stackOverflow): T {
  try {
    return call()
  } catch {
    throw failure()
  }
}

function stackOverflow(): Error {
  return new RangeError('Maximum call stack size exceeded')
}
