import { execFileSync } from 'node:child_process'
import { dirname, join } from 'node:path'

// Every function is compiled now. V8 takes bytecode only under the flags that made it, so `--lazy` goes back on.
const COMPILE = `
  const [fs, Module, v8, vm] = ['fs', 'module', 'v8', 'vm'].map(require)
  for (const file of process.argv.slice(1)) {
    v8.setFlagsFromString('--no-lazy')
    const script = new vm.Script(Module.wrap(fs.readFileSync(file, 'utf8')))
    v8.setFlagsFromString('--lazy')
    fs.writeFileSync(file + '.bytecode', script.createCachedData())
  }`

/** Writes FILE.bytecode beside each file, for `src/system/bytecode.ts` in a process that has these V8 flags. */
export const bytecode = (...flags) => ({
  name: 'bytecode',
  writeBundle({ file, dir = dirname(file) }, bundle) {
    execFileSync(process.execPath, [
      ...flags,
      '-e',
      COMPILE,
      ...Object.keys(bundle).map(name => join(dir, name)),
    ])
  },
})
