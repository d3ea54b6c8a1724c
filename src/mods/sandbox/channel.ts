import { readSync, writeSync } from 'node:fs'
import { performance } from 'node:perf_hooks'
import { encodeFrame, FrameDecoder } from '../wire/frames.ts'
import { type Frame, type Handlers, type Methods, Peer } from '../wire/peer.ts'
import { type HostBasics, MARKER_BYTES, MARKER_FD, type SandboxBasics } from '../wire/protocol.ts'
import { type Port, scheduler } from './scheduler.ts'

const INPUT = 0
const OUTPUT = 1
const READ_BYTES = 256 * 1024

/** The sandbox's end of the line. It blocks on its pipes, so that one time limit can span many messages. */
export class Channel<Ours extends Methods<Ours>, Theirs extends Methods<Theirs>> implements Port {
  readonly peer: Peer<Ours, Theirs>
  isAtRest = false
  readonly #basics: Peer<SandboxBasics, HostBasics>
  readonly #decoder = new FrameDecoder()
  readonly #buffer = Buffer.allocUnsafe(READ_BYTES)
  #outbox: Buffer[] = []
  #wakesAt = Number.POSITIVE_INFINITY
  #marked: string | undefined

  constructor(
    handlers: Handlers<Ours>,
    /** Whether to keep the marker file, which costs a write each time another plugin runs. */
    readonly marks: boolean,
  ) {
    const send = (frame: Frame): void => void this.#outbox.push(encodeFrame(frame))
    this.peer = new Peer(send, handlers)
    this.#basics = new Peer(send, {
      wake: mustAnswer => {
        this.#wakesAt = Number.POSITIVE_INFINITY
        if (mustAnswer) this.#basics.tell('wakeIn', Number.POSITIVE_INFINITY)
      },
    })
  }

  start(): void {
    scheduler.run(this)
  }

  mark(owner: string | undefined): void {
    if (!this.marks || owner === this.#marked) return
    this.#marked = owner
    // Between jobs only the first byte changes, so the name of the plugin that ran last stays.
    const text = owner === undefined ? '0' : `1${owner.slice(0, MARKER_BYTES / 4)}\n${Date.now()}\n`
    try {
      writeSync(MARKER_FD, text, 0)
    } catch {
      // A full disk costs a crash its culprit's name, and must not cost the guards.
    }
  }

  wait(ms: number): void {
    const wakesAt = performance.now() + ms
    if (wakesAt < this.#wakesAt - 1 || ms === 0) {
      this.#wakesAt = wakesAt
      this.#basics.tell('wakeIn', ms)
    }
    this.flush()
    this.isAtRest = true
    if (readSync(INPUT, this.#buffer, 0, 1, null) === 0) process.exit()
  }

  read(): void {
    if (!this.isAtRest) return
    this.isAtRest = false
    do {
      const count = readSync(INPUT, this.#buffer, 0, READ_BYTES, null)
      if (count === 0) process.exit()
      for (const frame of this.#decoder.push(Buffer.from(this.#buffer.subarray(0, count))) as Frame[]) {
        const peer = frame[3] === 'wake' ? this.#basics : this.peer
        scheduler.enqueue(() => peer.receive(frame))
      }
    } while (!this.#decoder.isEmpty)
  }

  /** Sends now what would otherwise wait until the sandbox next rests. */
  flush(): void {
    const [only, second] = this.#outbox
    if (!only) return
    const bytes = second ? Buffer.concat(this.#outbox) : only
    this.#outbox = []
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(OUTPUT, bytes, sent)
  }
}
