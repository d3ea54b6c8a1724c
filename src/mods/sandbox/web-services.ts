import type { UrlParts, WebServices } from '../realm/environment/services.ts'

const encoder = new TextEncoder()

// Few mods use it, and loading it would add to every sandbox's start.
const nodeCrypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto')

function describeUrl(url: URL): string {
  const { href, origin, protocol, username, password, host, hostname, port, pathname, search, hash } = url
  const parts = { href, origin, protocol, username, password, host, hostname, port, pathname, search, hash }
  return JSON.stringify(parts satisfies UrlParts)
}

/** Node's own implementations, behind the globals that each context builds for itself. */
export const WEB_SERVICES: WebServices = {
  parseUrl: (input, base) => describeUrl(new URL(input, base)),
  editUrl: (href, part, value) => describeUrl(Object.assign(new URL(href), { [part]: value })),
  parseQuery: query => JSON.stringify([...new URLSearchParams(query)]),
  formatQuery: pairs => new URLSearchParams(JSON.parse(pairs)).toString(),
  utf8Length: text => Buffer.byteLength(text),
  encodeUtf8: (text, target) => JSON.stringify(encoder.encodeInto(text, target)),
  decodeUtf8: (bytes, fatal) => new TextDecoder('utf-8', { fatal, ignoreBOM: true }).decode(bytes),
  atob: text => atob(text),
  btoa: text => btoa(text),
  randomUuid: () => nodeCrypto().randomUUID(),
  fillRandom: target => void nodeCrypto().randomFillSync(target),
  digest: (algorithm, bytes, target) =>
    void nodeCrypto().createHash(algorithm).update(bytes).digest().copy(target),
  now: () => process.uptime() * 1000,
}
