import { join } from 'node:path'
import vm from 'node:vm'
import { LoadError } from '../../src/events/problem.ts'
import { compileMod, compileTest } from '../../src/mods/compile/index.ts'
import { link } from '../../src/mods/realm/linker.ts'
import { makeFolder } from '../support/project.ts'

/** Compiles the plugin whose hooks module is `source`, beside `files`. */
export function compile(source, files = {}) {
  const root = makeFolder({ 'register.tsx': source, ...files })
  return compileMod({ name: 'subject', root, entry: join(root, 'register.tsx') })
}

/** The problems that `attempt` is refused with. */
export function problemsOf(attempt) {
  try {
    attempt()
  } catch (error) {
    if (error instanceof LoadError) return error.problems
    throw error
  }
  return []
}

/** A module with `body` on line 2, inside `register`. `top` follows it. */
export const inRegister = (body, top = '') => `export const register = (on, options) => {\n${body}\n}\n${top}`

/** A module with `body` on line 2, inside a hook. */
export const inHook = (body, top = '') =>
  inRegister(`on('tool.call', async ($, e, next) => { ${body}; return next(e) })`, top)

/** A module with `body` on line 2, inside an `engine.create` hook. */
export const inStep = body => inRegister(`on('engine.create', async ($, e, next) => { ${body} })`)

/** Runs a program in a new context and resolves to the namespace of its entry. */
export function run(program, globals = {}, builtIn = () => ({})) {
  const context = vm.createContext(globals)
  const files = program.files.map(({ path, code, imports }) => [
    path,
    { run: vm.runInContext(code, context, { filename: path }), imports },
  ])
  return link(Object.fromEntries(files), builtIn)(program.entry)
}

/** Compiles `files` with no scan. The first is the entry. */
export function compileFiles(files) {
  const root = makeFolder(files)
  return compileTest({ root, entry: join(root, Object.keys(files)[0]) })
}
