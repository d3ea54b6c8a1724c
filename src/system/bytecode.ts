import { readFileSync } from 'node:fs'
import Module from 'node:module'
import { dirname, join } from 'node:path'
import { Script } from 'node:vm'

const modules = new Map<string, { exports: unknown }>()

/**
 * `require` for a CommonJS file of the build and its chunks, from the bytecode that the build left beside each.
 * V8 compiles the source instead if the bytecode is another version's. Code loaded this way cannot use `import()`.
 */
export function requireCompiled(filename: string): unknown {
  const known = modules.get(filename)
  if (known) return known.exports
  const module = { exports: {} }
  modules.set(filename, module)
  const folder = dirname(filename)
  const requireBeside = (id: string): unknown =>
    id.startsWith('./') ? requireCompiled(join(folder, id)) : require(id)
  const options = { filename, cachedData: readFileSync(`${filename}.bytecode`) }
  const run = new Script(Module.wrap(readFileSync(filename, 'utf8')), options).runInThisContext()
  run(module.exports, requireBeside, module, filename, folder)
  return module.exports
}
