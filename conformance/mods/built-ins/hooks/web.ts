function nameOfError(attempt: () => unknown) {
  try {
    attempt()
    return 'nothing'
  } catch (error) {
    return error instanceof Error && error.name
  }
}

export const WEB = {
  url() {
    const url = new URL('https://user@EXAMPLE.test:443/a b/../c?x=1#top')
    const before = [url.href, url.origin]
    url.searchParams.append('y', 'é &')
    url.pathname = '/d e'
    const edited = url.href
    url.search = '?z=9'
    return [...before, edited, [...url.searchParams], URL.canParse('nope'), URL.parse('nope')]
  },
  query() {
    const query = new URLSearchParams('?b=1&a=2&b=3&c')
    query.set('b', 'x y')
    query.delete('c')
    query.sort()
    return [`${query}`, query.size, query.get('missing'), query.getAll('a'), [...query.keys()]]
  },
  text() {
    const target = new Uint8Array(3)
    return [
      [...new TextEncoder().encode('é')],
      new TextEncoder().encodeInto('a€', target),
      new TextDecoder().decode(new Uint8Array([0xef, 0xbb, 0xbf, 97, 0xff]).buffer),
    ]
  },
  abort() {
    const controller = new AbortController()
    const either = AbortSignal.any([controller.signal, new AbortController().signal])
    const heard: string[] = []
    const removed = () => heard.push('removed')
    either.addEventListener('abort', () => heard.push('kept'))
    either.addEventListener('abort', removed)
    either.removeEventListener('abort', removed)
    controller.abort()
    controller.abort('again')
    return [heard, either.aborted, nameOfError(() => either.throwIfAborted()), AbortSignal.abort('why').reason]
  },
  cloning() {
    const source = { when: new Date(5), map: new Map([[1, new Set([2])]]), bytes: new Uint8Array([7]), self: {} }
    source.self = source
    const copy = structuredClone(source)
    return [copy !== source, copy.self === copy, copy.when.getTime(), [...copy.map.get(1)], copy.bytes[0]]
  },
  async hashing() {
    const hash = await crypto.subtle.digest({ name: 'SHA-1' }, new TextEncoder().encode('xabc').subarray(1))
    const random = new Uint32Array(8)
    return [hash.byteLength, new Uint8Array(hash)[0], crypto.getRandomValues(random) === random, random.some(Boolean)]
  },
  errors: () =>
    [
      () => new URL('nope'),
      () => atob('*'),
      () => btoa('€'),
      () => structuredClone(() => {}),
      () => new TextDecoder('utf-16le'),
      () => new TextDecoder('utf-8', { fatal: true }).decode(new Uint8Array([0xff])),
    ].map(nameOfError),
}
