// A program in a real pseudo-terminal, and an emulator that reads its screen. The benchmark and the picture use it too.
import { EventEmitter, once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { spawn } from '@lydell/node-pty'
import xterm from '@xterm/headless'

export const DEV = [process.execPath, fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url)), 'dev']

export const KEYS = {
  enter: '\r',
  tab: '\t',
  backTab: '\x1b[Z',
  escape: '\x1b',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  left: '\x1b[D',
  pageUp: '\x1b[5~',
  pageDown: '\x1b[6~',
  ctrl: letter => String.fromCharCode(letter.charCodeAt(0) & 31),
}

const PATIENCE_MS = 40_000

export class Terminal {
  /** All that the program has written. */
  output = ''
  #changes = new EventEmitter()

  constructor([program, ...args], { columns = 120, rows = 36, cwd, env } = {}) {
    this.emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true })
    this.process = spawn(program, args, {
      cols: columns,
      rows,
      cwd,
      name: 'xterm-256color',
      env: { PATH: process.env.PATH, LANG: 'C.UTF-8', COLORTERM: 'truecolor', ...env },
    })
    this.process.onData(data => {
      this.output += data
      this.emulator.write(data, () => this.#changes.emit('change'))
    })
    /** Resolves to the exit code, once the screen has all that was written. */
    this.exited = new Promise(resolve =>
      this.process.onExit(({ exitCode }) => this.emulator.write('', () => resolve(exitCode))),
    )
  }

  get lines() {
    const buffer = this.emulator.buffer.active
    return Array.from({ length: this.emulator.rows }, (_, y) =>
      buffer.getLine(buffer.baseY + y).translateToString(true, 0, this.emulator.cols),
    )
  }

  get text() {
    return this.lines.join('\n')
  }

  type(...keys) {
    this.process.write(keys.join(''))
  }

  enter(line) {
    this.type(line, KEYS.enter)
  }

  resize(columns, rows) {
    this.emulator.resize(columns, rows)
    this.process.resize(columns, rows)
  }

  /** Waits for the screen to hold a text, match a pattern or pass a test. */
  async sees(wanted) {
    const holds = text => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text))
    const test = typeof wanted === 'function' ? wanted : holds
    const signal = AbortSignal.timeout(PATIENCE_MS)
    // A frame may arrive in pieces, and is only shown whole.
    while (this.emulator.modes.synchronizedOutputMode || !test(this.text)) {
      await once(this.#changes, 'change', { signal }).catch(() => {
        throw new Error(`The screen never showed ${wanted}:\n${this.text}`)
      })
    }
  }

  loses(text) {
    return this.sees(screen => !screen.includes(text))
  }

  /** The first cell of a text, once it shows. */
  async find(text) {
    await this.sees(text)
    const y = this.lines.findIndex(line => line.includes(text))
    const line = this.emulator.buffer.active.getLine(y)
    let x = line.length - 1
    while (!line.translateToString(true, x).startsWith(text)) x--
    return { x, y, cell: line.getCell(x) }
  }

  /** Reports the mouse over a text. `code` is 0 for the left button, 35 for a move and 65 for the wheel, down. */
  async point(text, code) {
    const { x, y } = await this.find(text)
    const report = `\x1b[<${code};${x + 1};${y + 1}`
    this.type(`${report}M`, code === 0 ? `${report}m` : '')
  }

  click(text) {
    return this.point(text, 0)
  }

  async close() {
    this.process.kill('SIGTERM')
    await this.exited
  }
}
