import { abortGlobals } from './abort.ts'
import { cryptoGlobals } from './crypto.ts'
import { defineOwn, freezeBuiltIns } from './freeze.ts'
import { borrow, type WebServices } from './services.ts'
import { structuredClone } from './structured-clone.ts'
import { textGlobals } from './text.ts'
import { urlGlobals } from './url.ts'
import { adaptWebAssembly, type CompileWasm } from './wasm.ts'

const ABSENT = [
  'Atomics',
  'FinalizationRegistry',
  'SharedArrayBuffer',
  'WeakRef',
  'console',
  '__core-js_shared__',
]

/** Globals that cost nothing until one of them is read. */
function defineLazily(names: readonly string[], build: () => Record<string, unknown>): void {
  let built: Record<string, unknown> | undefined
  for (const name of names) {
    Object.defineProperty(globalThis, name, {
      configurable: true,
      get() {
        built ??= build()
        return built[name]
      },
      set: value => defineOwn(globalThis, name, value),
    })
  }
}

/** Turns a bare context into the world that a mod is written for. */
export default function installEnvironment(services: WebServices, hasWasm: boolean): CompileWasm | undefined {
  for (const name of ABSENT) Reflect.deleteProperty(globalThis, name)
  const compileWasm = hasWasm ? adaptWebAssembly() : undefined
  if (!hasWasm) Reflect.deleteProperty(globalThis, 'WebAssembly')

  freezeBuiltIns()

  defineLazily(['AbortController', 'AbortSignal'], abortGlobals)
  defineLazily(['TextEncoder', 'TextDecoder', 'atob', 'btoa'], () => textGlobals(services))
  defineLazily(['URL', 'URLSearchParams'], () => urlGlobals(services))
  defineLazily(['crypto'], () => cryptoGlobals(services))
  defineOwn(globalThis, 'structuredClone', structuredClone)
  defineOwn(globalThis, 'performance', Object.freeze({ now: () => borrow(services.now) }))
  return compileWasm
}
