import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { processes } from '../../scripts/soak/processes.js'
import { DEV, KEYS, Terminal } from '../../test/support/terminal.js'
import { ENV, median, modFolder, NODE_START, output } from '../support.js'

const SAVES = 20
const FLOOD = 10_000

const source = version => `let calls = 0
export const register = on => {
  on('tool.call', ($, e, next) => {
    calls++
    $.ui.invalidate('ui.render')
    return next(e)
  })
  on('ui.render', { component: 'AbovePrompt' }, ($, e) =>
    $.ui.resolve(e).Text({ children: 'Version ${version}, ' + calls + ' calls.' }))
}
`

async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Of the program and its sandbox. */
function residentMb({ process: { pid } }) {
  const family = processes().filter(one => one.pid === pid || one.parent === pid)
  const sizes = output(['ps', '-o', 'rss=', '-p', family.map(one => one.pid).join()])
  return sizes.match(/\d+/g).reduce((sum, kb) => sum + kb / 1024, 0)
}

async function saves(terminal, root) {
  const [ours, theirs] = [[], []]
  for (let version = 1; version <= SAVES; version++) {
    theirs.push(await timed(() => output(NODE_START)))
    await setTimeout(100)
    const save = () => {
      writeFileSync(join(root, 'hooks/register.ts'), source(version))
      return terminal.sees(`Version ${version},`)
    }
    ours.push(await timed(save))
    await setTimeout(100)
  }
  return { ours: median(ours), theirs: 5 * median(theirs) }
}

/** Types while the calls run. Gives how long each key took to show. */
async function flood(terminal, total) {
  const echoes = []
  terminal.enter(`:repeat ${FLOOD} !ls`)
  while (!terminal.text.includes(`${total} calls.`)) {
    const word = `key${total}x${echoes.length}.`
    const type = () => {
      terminal.type(word)
      return terminal.sees(`❯ ${word}`)
    }
    echoes.push(await timed(type))
    terminal.type(KEYS.ctrl('u'))
    await setTimeout(200)
  }
  return echoes
}

export default async function* () {
  const root = modFolder('counter', source(0))
  const terminal = new Terminal(DEV, { cwd: root, env: ENV })
  try {
    await terminal.sees('Version 0,')
    const saved = await saves(terminal, root)
    yield {
      work: '`dev`, from a save to the screen',
      unit: 'ms',
      ...saved,
      against: '5 × `node -e 0`',
      target: 1,
    }
    yield { work: '`dev`, resident memory at rest', unit: 'MB', ours: residentMb(terminal) }
    const echoes = []
    for (const total of [FLOOD, 2 * FLOOD, 3 * FLOOD]) {
      echoes.push(...(await flood(terminal, total)))
      const work = `\`dev\`, resident memory after ${total.toLocaleString('en-US')} tool calls`
      yield { work, unit: 'MB', ours: residentMb(terminal) }
    }
    yield { work: '`dev`, from a key to the screen meanwhile', unit: 'ms', ours: median(echoes) }
    yield { work: '`dev`, the slowest such key', unit: 'ms', ours: Math.max(...echoes) }
  } finally {
    await terminal.close()
  }
}
