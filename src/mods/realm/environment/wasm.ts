interface WasmNamespace {
  readonly Module: new (bytes: unknown) => object
  readonly Instance: new (module: object, imports: unknown) => object
}

/** The engine's own asynchronous functions settle from an event loop, which a mod's context does not have. */
export function adaptWebAssembly(): void {
  const wasm: WasmNamespace = Reflect.get(globalThis, 'WebAssembly')
  const { Module, Instance } = wasm

  async function compile(): Promise<never> {
    throw new TypeError('A mod compiles WebAssembly with $.wasm.compile.')
  }

  async function instantiate(module: object, imports?: unknown): Promise<object> {
    return module instanceof Module ? new Instance(module, imports) : compile()
  }

  Object.assign(wasm, { compile, instantiate })
  Reflect.deleteProperty(wasm, 'compileStreaming')
  Reflect.deleteProperty(wasm, 'instantiateStreaming')
}
