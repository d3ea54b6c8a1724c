import { Writable } from 'node:stream'
import type { ReadStream, WriteStream } from 'node:tty'

/** The alternate screen, the mouse in SGR form, and bracketed paste. */
const MODES_ON = [1049, 1000, 1003, 1006, 2004]
/** The cursor, and wrapping at the right edge. */
const MODES_OFF = [25, 7]

const switched = (modes: readonly number[], to: 'h' | 'l'): string =>
  modes.map(mode => `\x1b[?${mode}${to}`).join('')

/** Takes a terminal over, and gives it back as it was, however the process ends. */
export class Tty {
  readonly #stdin: ReadStream
  readonly stdout: WriteStream
  #shown: readonly string[] = []
  #isRestored = false

  constructor(stdin: ReadStream, stdout: WriteStream, onHangUp: () => void) {
    this.#stdin = stdin
    this.stdout = stdout
    // The monitor runs before Node prints a crash, which would vanish with the alternate screen.
    process.once('exit', () => this.restore()).once('uncaughtExceptionMonitor', () => this.restore())
    stdin.on('end', onHangUp).on('error', onHangUp)
    stdout.on('error', onHangUp).on('resize', () => {
      this.#shown = []
    })
    stdin.setRawMode(true)
    stdout.write(switched(MODES_ON, 'h') + switched(MODES_OFF, 'l'))
  }

  /**
   * A stream that takes whole frames and repaints the rows that changed. Ink, left to paint a full screen
   * itself, clears the scrollback at every frame, and paints nothing where `CI` is set.
   */
  frames(): WriteStream {
    const stream = new Writable({
      decodeStrings: false,
      write: (frame: string, _encoding, done) => {
        if (frame && !this.#isRestored) this.#paint(frame.split('\n'))
        done()
      },
    })
    return Object.defineProperty(stream, 'columns', { get: () => this.stdout.columns }) as WriteStream
  }

  restore(): void {
    if (this.#isRestored) return
    this.#isRestored = true
    this.stdout.write(`\x1b[0m${switched(MODES_OFF, 'h')}${switched(MODES_ON.toReversed(), 'l')}`)
    this.#stdin.setRawMode(false).pause()
  }

  #paint(lines: readonly string[]): void {
    const changes = lines.flatMap((line, y) =>
      line === this.#shown[y] ? [] : `\x1b[${y + 1}H\x1b[0m\x1b[2K${line}`,
    )
    this.#shown = lines
    // Mode 2026 has the terminal show the frame at once.
    if (changes.length > 0)
      this.stdout.write(switched([2026], 'h') + changes.join('') + switched([2026], 'l'))
  }
}
