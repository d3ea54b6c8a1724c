import { type ChildProcess, spawn } from 'node:child_process'
import { closeSync, openSync, readSync, unlinkSync } from 'node:fs'
import type { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Future } from '../../chain/future.ts'
import { LIMITS, MAX_TIMER_MS } from '../../events/limits.ts'
import { encodeFrame, FrameDecoder } from '../wire/frames.ts'
import { type Frame, type Handlers, type Methods, Peer } from '../wire/peer.ts'
import { type HostBasics, MARKER_BYTES, type SandboxBasics } from '../wire/protocol.ts'
import { MEMORY_CHECK_MS, residentBytes } from './memory.ts'

/** Twice as long as any one job may take. */
const STALLED_MS = 20_000
const PING_MS = 2000
/** Whoever happens to be running when the memory runs out may be a healthy guard, which three crashes would turn off. */
const BLAMED_AFTER_MS = 25
const SENT_BY_OTHERS = ['SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP']
const MIB = 2 ** 20

interface Death {
  readonly how: string
  /** When, by `Date.now()`, it was found out. Absent when the cause lay outside the process. */
  readonly at?: number
}

export class SandboxCrash extends Error {
  constructor(
    /** A clause, such as "outgrew its 2048 MB of memory". */
    readonly how: string,
    /** The plugin whose code ran last. */
    readonly plugin: string | undefined,
    /** Whether that code was still running, and had been for a while. */
    readonly isToBlame: boolean,
  ) {
    super(`The sandbox that runs mods ${how}${plugin && isToBlame ? ` while ${plugin} was running` : ''}.`)
  }
}

/** A sandbox process and the host's end of the line to it. It is the backstop for what a time limit cannot stop. */
export class SandboxProcess<Ours extends Methods<Ours>, Theirs extends Methods<Theirs>> {
  readonly peer: Peer<Ours, Theirs>
  /** Settles once the process is gone, with the crash unless it was closed. */
  readonly exited = new Future<SandboxCrash | undefined>()
  readonly #basics: Peer<HostBasics, SandboxBasics>
  readonly #child: ChildProcess
  readonly #marker = openMarker()
  readonly #watch: NodeJS.Timeout
  #wakeTimer: NodeJS.Timeout | undefined
  #silentMs = 0
  #holds = 0
  #lastWords = ''
  #killed: Death | undefined
  #isClosing = false

  constructor(
    /** The sandbox's main module: `NAME.sandbox.ts`. */
    name: string,
    handlers: Handlers<Ours>,
    readonly memoryBytes: number = LIMITS.sandboxMemoryBytes,
  ) {
    const main = fileURLToPath(new URL(`sandbox/${name}.cjs`, import.meta.url))
    const child = spawn(
      process.execPath,
      [...flagsFor(dirname(main), memoryBytes), join(dirname(main), 'launch.cjs'), main],
      {
        env: {},
        cwd: dirname(main),
        stdio: ['pipe', 'pipe', 'pipe', this.#marker],
        // Out of the terminal's process group, so Ctrl-C reaches the host alone. It ends when its input does.
        detached: true,
        windowsHide: true,
      },
    )
    this.#child = child
    const send = (frame: Frame): void => void child.stdin?.write(encodeFrame(frame))
    this.peer = new Peer(send, handlers)
    this.#basics = new Peer(send, { wakeIn: ms => this.#wakeIn(ms) })

    const decoder = new FrameDecoder()
    child.stdout?.on('data', (bytes: Buffer) => {
      this.#silentMs = 0
      for (const frame of this.#decode(decoder, bytes))
        (frame[3] === 'wakeIn' ? this.#basics : this.peer).receive(frame)
    })
    child.stderr?.on('data', (bytes: Buffer) => {
      this.#lastWords = (this.#lastWords + bytes).slice(0, 4096)
    })
    // A write to a dead process fails; its exit tells the story.
    child.stdin?.on('error', () => {})
    child.on('error', error => this.#onExit({ how: `could not start (${error.message})` }))
    child.on('close', (code, signal) =>
      this.#onExit(this.#killed ?? describeDeath(code, signal, this.#lastWords)),
    )
    this.#watch = setInterval(() => this.#inspect(), MEMORY_CHECK_MS).unref()
    child.unref()
    for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket | null)?.unref()
  }

  /** Keeps Node alive until `work` settles. An idle sandbox does not. */
  hold<T>(work: Future<T>): Promise<T> {
    if (this.#holds++ === 0) this.#watch.ref()
    return new Promise((resolve, reject) =>
      work.onSettled(({ state, value, error }) => {
        if (--this.#holds === 0) this.#watch.unref()
        if (state === 'resolved') resolve(value as T)
        else reject(error)
      }),
    )
  }

  async close(): Promise<void> {
    this.#isClosing = true
    this.#child.kill('SIGKILL')
    await this.hold(this.exited)
  }

  #decode(decoder: FrameDecoder, bytes: Buffer): Frame[] {
    try {
      return decoder.push(bytes) as Frame[]
    } catch {
      this.#kill('sent something unreadable')
      return []
    }
  }

  #wakeIn(ms: number): void {
    clearTimeout(this.#wakeTimer)
    const wake = (): void => this.#basics.tell('wake', false)
    if (ms <= 0) wake()
    else if (ms !== Number.POSITIVE_INFINITY)
      this.#wakeTimer = setTimeout(wake, Math.min(Math.ceil(ms), MAX_TIMER_MS)).unref()
  }

  /** Silence is counted in checks, not by the clock, so that a host that was itself held up blames nobody. */
  #inspect(): void {
    const { pid } = this.#child
    if (pid === undefined) return
    residentBytes(pid, bytes => {
      if (bytes > this.memoryBytes)
        this.#kill(`outgrew its ${Math.round(this.memoryBytes / MIB)} MB of memory`)
    })
    if (this.#holds === 0) return
    this.#silentMs += MEMORY_CHECK_MS
    if (this.#silentMs === PING_MS) this.#basics.tell('wake', true)
    if (this.#silentMs > STALLED_MS + PING_MS) this.#kill('stopped answering')
  }

  #kill(how: string): void {
    this.#killed ??= { how, at: Date.now() }
    this.#child.kill('SIGKILL')
  }

  #onExit({ how, at = 0 }: Death): void {
    if (this.exited.state !== 'pending') return
    clearInterval(this.#watch)
    clearTimeout(this.#wakeTimer)
    const mark = Buffer.alloc(MARKER_BYTES)
    const [text = '', since] = mark
      .toString('utf8', 0, readSync(this.#marker, mark, 0, MARKER_BYTES, 0))
      .split('\n')
    closeSync(this.#marker)
    const isToBlame = text.startsWith('1') && at - Number(since) >= BLAMED_AFTER_MS
    const crash = this.#isClosing ? undefined : new SandboxCrash(how, text.slice(1) || undefined, isToBlame)
    this.exited.resolve(crash)
    this.peer.end(crash ?? new Error('The engine was closed.'))
  }
}

/** A file with no name, which outlives the process that writes to it. */
function openMarker(): number {
  const path = join(tmpdir(), `hookchain-${process.pid}-${Math.random().toString(36).slice(2)}`)
  const descriptor = openSync(path, 'wx+', 0o600)
  unlinkSync(path)
  return descriptor
}

/** `node:vm` is no wall against code written to escape it, so the process itself may do as little as Node allows. */
function flagsFor(folder: string, memoryBytes: number): string[] {
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission'
  return [
    permission,
    `--allow-fs-read=${join(folder, '*')}`,
    '--disallow-code-generation-from-strings',
    '--no-warnings',
    // Node's own heap limit suits the default, and any other would void the prebuilt bytecode.
    ...(memoryBytes === LIMITS.sandboxMemoryBytes
      ? []
      : [`--max-old-space-size=${Math.ceil(memoryBytes / MIB)}`]),
  ]
}

function describeDeath(code: number | null, signal: string | null, lastWords: string): Death {
  const at = signal && SENT_BY_OTHERS.includes(signal) ? undefined : Date.now()
  if (/out of memory|invalid (table )?size/i.test(lastWords)) return { how: 'ran out of memory', at }
  const error = /^\w*Error: .*/m.exec(lastWords)?.[0]
  return {
    how: `${signal ? `was killed by ${signal}` : `exited with code ${code}`}${error ? ` (${error})` : ''}`,
    at,
  }
}
