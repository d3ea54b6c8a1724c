const { defineProperty, freeze, getOwnPropertyNames, getPrototypeOf, setPrototypeOf } = Object

const ERRORS = [
  Error,
  AggregateError,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
]

export function defineOwn(target: object, key: PropertyKey, value: unknown): void {
  defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true })
}

/** A frozen property also stops heirs from assigning their own. An accessor lets them. */
function allowOverride(prototype: object, keys: readonly string[]): void {
  for (const key of keys) {
    const value: unknown = Reflect.get(prototype, key)
    defineProperty(prototype, key, {
      get: () => value,
      set(own: unknown) {
        defineOwn(this, key, own)
      },
    })
  }
}

/** Data may hold a key named `__proto__`, and copying it by assignment must not change a prototype. */
function disarmProto(): void {
  defineProperty(Object.prototype, '__proto__', {
    set(value: object | null) {
      if (typeof this === 'function') setPrototypeOf(this, value)
      else defineOwn(this, '__proto__', value)
    },
  })
}

/** The prototypes that no global names. */
function hiddenPrototypes(): object[] {
  const TypedArray = getPrototypeOf(Uint8Array)
  const generator = getPrototypeOf(function* () {}).prototype
  const asyncGenerator = getPrototypeOf(async function* () {}).prototype
  return [TypedArray, TypedArray.prototype, generator, asyncGenerator].concat(
    [generator, asyncGenerator].map(getPrototypeOf),
  )
}

export function freezeBuiltIns(): void {
  allowOverride(
    Object.prototype,
    getOwnPropertyNames(Object.prototype).filter(key => key !== '__proto__'),
  )
  allowOverride(Function.prototype, ['constructor', 'toString'])
  allowOverride(Array.prototype, ['toString'])
  allowOverride(Date.prototype, ['constructor', 'toString', 'toLocaleString', 'valueOf'])
  allowOverride(Error.prototype, ['toString'])
  for (const { prototype } of ERRORS) allowOverride(prototype, ['constructor', 'name', 'message'])
  disarmProto()

  for (const name of getOwnPropertyNames(globalThis)) {
    const builtIn = Reflect.get(globalThis, name)
    if (!/^[A-Z]/.test(name) || Object(builtIn) !== builtIn) continue
    freeze(builtIn)
    // Any change to this one makes V8 run every regular expression about ten times slower.
    if (builtIn !== RegExp) freeze(builtIn.prototype)
  }
  for (const prototype of hiddenPrototypes()) freeze(prototype)

  // Node formats a stack with the global `Error.prepareStackTrace`, and would hand a replacement outer objects.
  defineProperty(globalThis, 'Error', { writable: false, configurable: false })
}
