import { readFileSync } from 'node:fs'
import { startSession } from '../support/engine.ts'
import { makeFolder, makePlugin } from '../support/project.ts'

const METHODS = {
  clock: 'now sleep',
  command: 'list register',
  fs: 'read write remove rename copy list exists stat ancestors',
  http: 'fetch',
  mcp: 'call connect',
  model: 'complete classify fork',
  process: 'run hookEnv open send end read signal close',
  session: 'id cwd root model turns messages repo version info machine surfaces redact usage',
  settings: 'read',
  store: 'get set delete keys',
  tool: 'list register',
  ui: 'toast log status notify',
}
const methodsOf = noun => METHODS[noun].split(' ')

/** A real mod whose command, named after it, makes one `$` call or runs `script($, ...args)`. */
export function makeMod(name, script = () => {}, parts = {}) {
  const cases = Object.keys(METHODS).flatMap(noun =>
    methodsOf(noun).map(method => `case '${noun}.${method}': return $.${noun}.${method}(...args)`),
  )
  const register = `
    const script = ${script}
    async function perform($, [name, ...args]) {
      switch (name) {
        ${cases.join('\n')}
        default: return script($, args[0], args[1], args[2])
      }
    }
    export const register = on => {
      on('session.start', async ($, e, next) => {
        await $.command.register({ name: '${name}', description: 'Makes a call.' })
        return next(e)
      })
      on('command.run', { command: '${name}' }, ($, e) =>
        perform($, JSON.parse(e.args))
          .then(value => ({ value }), error => ({ error: error.message }))
          .then(outcome => ({ text: JSON.stringify(outcome) })))
    }`
  return makePlugin(name, { register, ...parts })
}

/** Drives a mod from `makeMod`: `$.fs.read('a')` happens inside it, and `run` runs its script. */
export function drive(session, name) {
  const perform =
    event =>
    async (...args) => {
      const { text } = await session.runCommand(name, JSON.stringify([event, ...args]))
      const { value, error } = JSON.parse(text)
      if (error !== undefined) throw new Error(error)
      return value
    }
  const nounOf = noun =>
    Object.fromEntries(methodsOf(noun).map(method => [method, perform(`${noun}.${method}`)]))
  return {
    $: Object.fromEntries(Object.keys(METHODS).map(noun => [noun, nounOf(noun)])),
    run: perform('script'),
  }
}

/** A session with the mod `probe`, in a folder that holds `files`. `guard` is the `register` of a plugin above it. */
export async function startMod({ script, guard, files, parts, session, ...options } = {}) {
  const guards = guard ? [makePlugin('guard', { register: guard })] : []
  const root = makeMod('probe', script, parts)
  const dataDir = options.dataDir ?? makeFolder()
  const started = await startSession(
    { ...options, dataDir, plugins: [...guards, root, ...(options.plugins ?? [])] },
    { cwd: makeFolder(files), ...session },
  )
  return { ...started, ...drive(started.session, 'probe'), root, dataDir }
}

/** False for a process that has ended, even if nobody has collected it yet. */
export function isRunning(pid) {
  try {
    process.kill(Number(pid), 0)
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${Number(pid)}/stat`, 'utf8'))
  } catch {
    return false
  }
}
