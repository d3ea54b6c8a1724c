import { execFileSync } from 'node:child_process'

// Every function is compiled now. V8 takes bytecode only under the flags that made it, so `--lazy` goes back on.
const COMPILE = `
  const [fs, v8, vm] = ['fs', 'v8', 'vm'].map(require)
  const file = process.argv[1]
  v8.setFlagsFromString('--no-lazy')
  const script = new vm.Script(fs.readFileSync(file, 'utf8'))
  v8.setFlagsFromString('--lazy')
  fs.writeFileSync(file + '.bytecode', script.createCachedData())`

/** Writes FILE.bytecode beside a sandbox's main module, for `src/mods/sandbox/launch.ts`. */
export const bytecode = {
  name: 'bytecode',
  writeBundle({ file }) {
    execFileSync(process.execPath, ['--disallow-code-generation-from-strings', '-e', COMPILE, file])
  },
}
