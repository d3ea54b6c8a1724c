import { readFileSync } from 'node:fs'
import vm from 'node:vm'

// Runs the main module named on the command line from the bytecode that the build left beside it,
// which halves the sandbox's start. V8 compiles the source instead if the bytecode is another version's.
const main = process.argv[2] as string
const options = { filename: main, cachedData: readFileSync(`${main}.bytecode`) }
new vm.Script(readFileSync(main, 'utf8'), options).runInThisContext()(require, __dirname)
