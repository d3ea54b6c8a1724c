import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import vm from 'node:vm'
import type installEnvironment from '../realm/environment/environment.realm.ts'
import { POLYFILLS } from '../realm/environment/polyfill-names.ts'
import type { CompileWasm } from '../realm/environment/wasm.ts'
import { WEB_SERVICES } from './web-services.ts'

const scripts = new Map<string, vm.Script>()

/** The built form of `NAME.realm.ts`, compiled once and run in any number of contexts. */
export function realmScript(name: string): vm.Script {
  let script = scripts.get(name)
  if (!script) {
    const source = readFileSync(join(__dirname, `${name}.realm.js`), 'utf8')
    script = new vm.Script(source, { filename: `hookchain:${name}` })
    scripts.set(name, script)
  }
  return script
}

/** A fresh world for one plugin: frozen built-ins, a few web globals and nothing of Node. */
export function createModContext(polyfills: readonly string[]): {
  context: vm.Context
  compileWasm: CompileWasm | undefined
} {
  const wasm = polyfills.includes('wasm')
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY, {
    microtaskMode: 'afterEvaluate',
    codeGeneration: { strings: false, wasm },
  })
  for (const [name, { isNative }] of Object.entries(POLYFILLS)) {
    if (polyfills.includes(name) && !isNative()) realmScript(name).runInContext(context)
  }
  const install: typeof installEnvironment = realmScript('environment').runInContext(context)
  return { context, compileWasm: install(WEB_SERVICES, wasm) }
}
