/** The only way from bytes to a module, which the engine keeps so that hooks on `wasm.compile` hear every binary. */
export type CompileWasm = (bytes: Uint8Array) => object

interface WasmNamespace {
  readonly Module: new (bytes: unknown) => object
  readonly Instance: new (module: object, imports: unknown) => object
}

/** The engine's own asynchronous functions settle from an event loop, which a mod's context does not have. */
export function adaptWebAssembly(): CompileWasm {
  const wasm: WasmNamespace = Reflect.get(globalThis, 'WebAssembly')
  const { Module, Instance } = wasm

  function refuse(): never {
    throw new TypeError('A mod compiles WebAssembly with $.wasm.compile.')
  }

  async function instantiate(module: object, imports?: unknown): Promise<object> {
    return module instanceof Module ? new Instance(module, imports) : refuse()
  }

  const sealed = new Proxy(Module, { construct: refuse })
  Module.prototype.constructor = sealed
  Object.assign(wasm, { Module: sealed, compile: async () => refuse(), instantiate })
  Reflect.deleteProperty(wasm, 'compileStreaming')
  Reflect.deleteProperty(wasm, 'instantiateStreaming')
  return bytes => new Module(bytes)
}
