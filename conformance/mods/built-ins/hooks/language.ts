export const LANGUAGE = {
  grouping: () => [Object.groupBy([1, 2, 3], n => (n % 2 ? 'odd' : 'even')), [...Map.groupBy([1, 2], n => n > 1)]],
  async promises() {
    const { promise, resolve } = Promise.withResolvers()
    resolve(1)
    const isNative = (async () => {})() instanceof Promise
    return [await promise, await Promise.try(n => n + 1, 1), await Array.fromAsync([Promise.resolve(3)]), isNative]
  },
  sets() {
    const [a, b] = [new Set([1, 2]), new Set([2, 3])]
    return [[...a.union(b)], [...a.intersection(b)], [...a.difference(b)], a.isSubsetOf(b), a.isDisjointFrom(b)]
  },
  iterators() {
    function* naturals() {
      for (let n = 1; ; n++) yield n
    }
    const values = new Map([['a', 2]]).values()
    return [naturals().filter(n => n % 2).drop(1).take(2).toArray(), [...values.map(n => n * 2)], Iterator.from([1]).some(Boolean)]
  },
  maps() {
    const map = new Map([['a', 1]])
    return [map.getOrInsert('a', 2), map.getOrInsertComputed('b', key => `${key}!`), map.size]
  },
  bytes: () => [new Uint8Array([104, 105]).toBase64(), Uint8Array.fromBase64('aGk=').toHex(), [...Uint8Array.fromHex('ff')]],
  statics: () => [
    RegExp.escape('(.)'),
    Error.isError(new TypeError('x')),
    Error.isError({}),
    Math.sumPrecise([1e20, 0.1, -1e20]),
    Math.f16round(1.337),
    JSON.stringify({ n: JSON.rawJSON('12345678901234567890') }),
  ],
  disposal() {
    const order: string[] = []
    const stack = new DisposableStack()
    stack.defer(() => order.push('deferred'))
    order.push('body')
    stack[Symbol.dispose]()
    return order
  },
  temporal: () => [
    Temporal.PlainDate.from('2024-01-31').add({ months: 1 }),
    new Date(0).toTemporalInstant().toZonedDateTimeISO('Asia/Tokyo').hour,
  ],
  overriding() {
    function Legacy() {}
    Legacy.prototype = {}
    Legacy.prototype.constructor = Legacy
    Legacy.toString = () => 'legacy'
    const counts = {}
    for (const word of ['valueOf', 'hasOwnProperty', '__proto__']) counts[word] = 1
    const error = new TypeError()
    error.message = 'late'
    return [new Legacy().constructor === Legacy, `${Legacy}`, Object.keys(counts), `${error}`]
  },
  frozen: () => [Reflect.set(Math, 'random', () => 0), Reflect.set(Array.prototype, 'extra', 1), Reflect.set(Promise, 'all', 1)],
}
