import { chmodSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { writeFiles } from '../support/project.ts'

export const ROOT = '"${CLAUDE_PLUGIN_ROOT}"'

export async function check(args, options) {
  const { code, stdout, stderr } = await hookchain(['check', '--json', ...args], options)
  expect(stderr).toBe('')
  return { code, ...JSON.parse(stdout) }
}

/** A plugin's files with one handler. `event` and `matcher` place it, and the rest are its fields. */
export function handler({ event = 'PreToolUse', matcher, ...fields }, files = {}) {
  const written = fields.type ? fields : { type: 'command', command: 'true', ...fields }
  return { 'hooks/hooks.json': { hooks: { [event]: [{ matcher, hooks: [written] }] } }, ...files }
}

const script = (program, name) => (text, fields) =>
  handler({ command: `${program} ${ROOT}/${name}`, ...fields }, { [name]: `${text}\n` })

export const bash = script('bash', 'guard.sh')
export const node = script('node', 'guard.mjs')
export const python = script('python3', 'guard.py')

export function mod(body, { top = '', manifest } = {}) {
  return {
    'hooks/hooks.json': { modules: ['./register.ts'] },
    'hooks/register.ts': `${top}\nexport const register = (on, options) => {\n${body}\n}\n`,
    ...(manifest && withManifest(manifest)),
  }
}

export function withManifest(fields) {
  return { '.claude-plugin/plugin.json': fields }
}

/**
 * One test for each `[name, code, mistake, lookAlike]`: the mistake gives that code and no other, and the look-alike
 * gives nothing. All are checked in one run, as a marketplace. A file under bin/ is executable.
 */
export function traps(rows) {
  let found: ReturnType<typeof checkAll> | undefined
  for (const [index, [name, code]] of rows.entries()) {
    test(name, async () => {
      found ??= checkAll(rows)
      const problems = (await found).filter(({ severity }) => severity !== 'note')
      const of = plugin => problems.filter(problem => problem.plugin === plugin)
      expect(of(`right-${index}`)).toEqual([])
      expect([...new Set(of(`wrong-${index}`).map(problem => problem.code))]).toEqual([code])
    })
  }
}

async function checkAll(rows) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'hookchain test ')))
  const plugins = rows.flatMap(([, , wrong, right], index) => [
    [`wrong-${index}`, wrong],
    [`right-${index}`, right],
  ])
  try {
    for (const [name, files] of plugins) {
      const manifest = withManifest({ name, ...files['.claude-plugin/plugin.json'] })
      writeFiles(join(folder, name), { ...files, ...manifest })
      for (const path of Object.keys(files))
        if (path.startsWith('bin/')) chmodSync(join(folder, name, path), 0o755)
    }
    writeFiles(folder, {
      '.claude-plugin/marketplace.json': {
        name: 'traps',
        plugins: plugins.map(([name]) => ({ name, source: `./${name}` })),
      },
      // Reading needs only to find these programs.
      'programs/jq': '',
      'programs/python3': '',
    })
    for (const name of ['jq', 'python3']) chmodSync(join(folder, 'programs', name), 0o755)
    return (await check([folder], { env: { PATH: `${process.env.PATH}:${join(folder, 'programs')}` } }))
      .problems
  } finally {
    rmSync(folder, { recursive: true })
  }
}
