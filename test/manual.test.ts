import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { makeProject, ROOT } from './hosts/examples.ts'

const read = page => readFileSync(join(ROOT, page), 'utf8')
const blocks = language =>
  Array.from(
    read('README.md').matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\n\`\`\``, 'g')),
    ([, code]) => code,
  )

describe('the README', () => {
  const [guard, embedding] = blocks('js')

  function newcomer() {
    const cwd = makeProject({ 'settings.json': blocks('json')[0], 'agent.mjs': embedding })
    const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd }, encoding: 'utf8' }
    const shell = line =>
      spawnSync(
        'sh',
        ['-c', `hookchain() { node node_modules/hookchain/dist/cli.cjs "$@"; }; ${line}`],
        options,
      )
    shell('hookchain init guard')
    writeFileSync(join(cwd, 'guard/hooks/register.js'), guard)
    return { shell, options }
  }

  const untimed = text => text.replace(/[\d.]+ ms/g, 'ms')

  test.each(blocks('console').map(block => block.split('\n')))(
    '%s prints what is shown',
    (line, ...shown) => {
      const printed = untimed(newcomer().shell(line.slice(2)).stdout)
      for (const part of untimed(shown.join('\n')).split('…')) expect(printed).toContain(part)
    },
  )

  test('its agent is refused', () => {
    const printed = execFileSync(process.execPath, ['agent.mjs'], newcomer().options)
    expect(printed.trim()).toBe(/^\/\/ (.*)/m.exec(embedding)[1])
  })
})

const pages = [
  'README.md',
  'CONTRIBUTING.md',
  'examples/README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map(path => join('docs', path)),
].filter(path => path.endsWith('.md'))

const anchorsOf = page =>
  Array.from(read(page).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w\s-]/g, '')
      .replaceAll(' ', '-'),
  )

test.each(pages)('the links of %s lead somewhere', page => {
  const broken = Array.from(read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g))
    .filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor))
    })
    .map(([link]) => link)
  expect(broken).toEqual([])
})
