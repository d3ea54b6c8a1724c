// Makes docs/dev.svg from a real run of `hookchain dev`.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { DEV, KEYS, Terminal } from '../test/support/terminal.js'
import { screenSvg } from './screen-svg.js'

const home = mkdtempSync(join(tmpdir(), 'hookchain-picture-'))
const cwd = fileURLToPath(new URL('../examples/call-log', import.meta.url))
const terminal = new Terminal(DEV, { columns: 116, rows: 35, cwd, env: { HOME: home } })

try {
  await terminal.sees('/calls')
  for (const [line, shown] of [
    [":Bash command='npm test' --result '41 tests passed'", '1 call'],
    [':Grep pattern=TODO --result src/cart.js', '2 calls'],
    [":Bash command='git status' --result 'On branch main'", '3 calls'],
    ['/calls', 'Block'],
  ]) {
    terminal.enter(line)
    await terminal.sees(shown)
  }
  await terminal.sees('↵ block')
  terminal.enter('npm publish')
  await terminal.sees('2 rules')
  terminal.type(KEYS.escape)
  await terminal.sees('ctrl+c quit')
  terminal.enter('!git push --force origin main')
  await terminal.sees('1 refused')
  await terminal.sees(/✗ tool\.call/)
  terminal.type(KEYS.ctrl('o'))
  await terminal.sees('enter fold')
  writeFileSync(new URL('../docs/dev.svg', import.meta.url), screenSvg(terminal.emulator, 'hookchain dev'))
  console.log(terminal.text)
} finally {
  await terminal.close()
  rmSync(home, { recursive: true, force: true })
}
