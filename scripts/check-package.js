// Installs the package as users do, from a tarball and from git, and has each copy refuse a command.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const plugin = join(root, 'examples/no-rm-rf')
const scratch = mkdtempSync(join(tmpdir(), 'hookchain package '))
const npm = (cwd, ...args) => execFileSync('npm', [...args, '--loglevel=error'], { cwd, encoding: 'utf8' })

const EMBED = `
  import { createEngine } from 'hookchain'
  const engine = await createEngine({ plugins: [${JSON.stringify(plugin)}] })
  const session = await engine.startSession({ cwd: '.' })
  console.log((await session.callTool({ tool: 'Bash', input: { command: 'rm -rf build' } }, () => {})).deny)
  await engine.close()`

function check(source) {
  const cwd = mkdtempSync(join(scratch, 'project-'))
  writeFileSync(join(cwd, 'package.json'), '{}')
  npm(cwd, 'install', '--no-audit', '--no-fund', source)
  const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd }, encoding: 'utf8' }

  const args = ['run', 'tool.call', 'tool=Bash', 'command=rm -rf build', '--plugin', plugin]
  const command = spawnSync(join(cwd, 'node_modules/.bin/hookchain'), args, options)
  assert.match(command.stdout, /Refused: No rm -rf here\./, command.stderr)
  assert.equal(command.status, 2)
  assert.equal(
    execFileSync(process.execPath, ['--input-type=module', '-e', EMBED], options),
    'No rm -rf here.\n',
  )
}

try {
  const tarball = join(scratch, npm(root, 'pack', '--pack-destination', scratch).trim().split('\n').at(-1))
  execFileSync('npx', ['publint', 'run', tarball, '--strict'], { cwd: root, stdio: 'inherit' })
  check(tarball)
  check(`git+${pathToFileURL(root)}`)
  console.log('The command and the library work from a tarball and from git.')
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
