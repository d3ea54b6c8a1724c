interface Polyfill {
  /** Finds source that may use it. A false alarm costs a little time; a miss would break the mod. */
  readonly sign: RegExp
  /** Whether the running Node has all of it already. */
  readonly isNative: () => boolean
}

/** An iterator that is not spread, looped over or collected on the spot, so that `.map` may be called on it. */
const LOOSE_ITERATOR = [
  /\.(?:keys|values|entries)\(\)\s*\??\.(?!next\b)/,
  /\.(?:keys|values|entries)\(\)(?!\.next\b)(?<!(?:\.\.\.|\bof |\bfrom\(|\bnew (?:Map|Set)\()[\w$.#?!]{1,80}\(\))/,
  /\.matchAll\((?<!(?:\.\.\.|\bof |\bfrom\()[\w$.#?!]{1,80}\()/,
  /\.matchAll\(.{1,300}?\)\s*\.(?:map|filter|flatMap|reduce|forEach|some|every|find)\(/,
  /(?<!async )\bfunction\s?\*/,
  /^[ \t]{0,40}(?:static )?\*[\w$#]+\(/,
  /\bSymbol\.iterator\b|\bIterator\b|\.(?:toArray|take|drop|chunks|windows)\(/,
]

/** The standard built-ins that mods may use and Node 20 lacks. Each names a script in `polyfills/`. */
export const POLYFILLS: Readonly<Record<string, Polyfill>> = {
  'group-by': { sign: /\bgroupBy\b/, isNative: () => 'groupBy' in Object },
  'promise-statics': {
    sign: /\b(?:withResolvers|allKeyed|allSettledKeyed|Promise\s*\.try)\b/,
    isNative: () => 'allKeyed' in Promise,
  },
  'from-async': { sign: /\bfromAsync\b/, isNative: () => 'fromAsync' in Array },
  'set-methods': {
    sign: /\.(?:union|intersection|difference|symmetricDifference|isSubsetOf|isSupersetOf|isDisjointFrom)\b/,
    isNative: () => 'union' in Set.prototype,
  },
  'get-or-insert': { sign: /\bgetOrInsert/, isNative: () => 'getOrInsert' in Map.prototype },
  'iterator-helpers': {
    sign: new RegExp(LOOSE_ITERATOR.map(({ source }) => source).join('|'), 'm'),
    isNative: () => 'windows' in [].values(),
  },
  'byte-codecs': { sign: /\b(?:to|from|setFrom)(?:Base64|Hex)\b/, isNative: () => 'fromHex' in Uint8Array },
  'regexp-escape': { sign: /\bRegExp\s*\.escape\b/, isNative: () => 'escape' in RegExp },
  'is-error': { sign: /\bError\s*\.isError\b/, isNative: () => 'isError' in Error },
  numbers: { sign: /\b(?:sumPrecise|f16round|[gs]etFloat16)\b/, isNative: () => 'sumPrecise' in Math },
  'raw-json': { sign: /\b(?:rawJSON|isRawJSON)\b/, isNative: () => 'rawJSON' in JSON },
  disposal: {
    sign: /DisposableStack\b|\bSuppressedError\b|\bSymbol\.(?:dispose|asyncDispose)\b|\busing [\w$]+ ?[=:]/,
    isNative: () => 'DisposableStack' in globalThis,
  },
  temporal: { sign: /\bTemporal\b|\btoTemporalInstant\b/, isNative: () => 'Temporal' in globalThis },
}

/** What `createModContext` must add for this source: polyfills by name, and `wasm` for the `WebAssembly` global. */
export function neededPolyfills(source: string): string[] {
  const names = Object.entries(POLYFILLS).flatMap(([name, { sign }]) => (sign.test(source) ? [name] : []))
  return /\.wasm\s*\.compile\b/.test(source) ? [...names, 'wasm'] : names
}
