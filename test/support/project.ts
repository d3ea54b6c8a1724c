import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

/** Writes `files`, by relative path, into `root`. Anything but a string is saved as JSON. */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2))
  }
  return root
}

/** A folder holding `files`, removed when the test ends. */
export function makeFolder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'hookchain-test-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  return writeFiles(root, files)
}

/**
 * A plugin folder, removed when the test ends. `register` is a function, whose source text becomes the mod,
 * or the text of a whole module. `hooks` holds classic handlers by event, as `commands` builds them.
 */
export function makePlugin(name, { register, hooks, manifest, files } = {}) {
  const source = typeof register === 'function' ? `export const register = ${register}\n` : register
  return makeFolder({
    '.claude-plugin/plugin.json': { name, ...manifest },
    'hooks/hooks.json': { hooks: hooks ?? {}, modules: source && ['./register.js'] },
    ...(source && { 'hooks/register.js': source }),
    ...files,
  })
}

/** One group of classic handlers. A string is a shell command. */
export function commands(...handlers) {
  return [
    { hooks: handlers.map(each => (typeof each === 'string' ? { type: 'command', command: each } : each)) },
  ]
}

/** A shell command that prints `output` as JSON. */
export function prints(output) {
  return `printf %s '${JSON.stringify(output).replaceAll("'", "'\\''")}'`
}
