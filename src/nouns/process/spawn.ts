import { StringDecoder } from 'node:string_decoder'
import { onAbort } from '../../system/abort.ts'
import type { Child, Handle } from '../../system/process/child.ts'
import type { Input } from '../answers.ts'
import type { Content } from '../bytes.ts'
import type { Launcher, Pipes, Request } from './launcher.ts'
import { type Exit, exitOf } from './started.ts'

/** Past this much unread output, the program has to wait for its reader. */
const MAX_UNREAD_BYTES = 1024 * 1024
const STREAMS = ['stdout', 'stderr'] as const

type Stream = (typeof STREAMS)[number]

/** Its text never splits a character, so it may be empty, and `base64` is there when the bytes differ from it. */
export interface Piece extends Content {
  readonly stream: Stream
}

/** Output that waits to be read. */
class Backlog {
  readonly #chunks: { stream: Stream; bytes: Buffer }[] = []
  #size = 0
  #wake = (): void => {}

  get isFull(): boolean {
    return this.#size >= MAX_UNREAD_BYTES
  }

  add(stream: Stream, bytes: Buffer): void {
    this.#chunks.push({ stream, bytes })
    this.#size += bytes.length
    this.wake()
  }

  take(): { stream: Stream; bytes: Buffer } | undefined {
    const chunk = this.#chunks.shift()
    this.#size -= chunk?.bytes.length ?? 0
    return chunk
  }

  wait(): Promise<void> {
    return new Promise(resolve => {
      this.#wake = resolve
    })
  }

  wake(): void {
    this.#wake()
  }
}

export interface SpawnOptions extends Omit<Pipes, 'onOutput'> {
  readonly signal: AbortSignal
  onStart?(handle: Handle): void
}

/** A program's output as it comes, then its exit. Leaving the loop ends the program, as an abort does. */
export async function* pieces(
  launcher: Launcher,
  request: Request,
  { signal, onStart, ...pipes }: SpawnOptions,
): AsyncGenerator<Piece, Exit> {
  const backlog = new Backlog()
  const onOutput = (stream: Stream, bytes: Buffer): void => {
    backlog.add(stream, bytes)
    if (backlog.isFull) child.pause()
  }
  const { child, ...handle } = await launcher.start(request, { ...pipes, onOutput }, signal)
  const forget = onAbort(signal, () => void child.stop().then(() => backlog.wake()))
  try {
    onStart?.(handle)
    yield* drain(child, backlog, signal)
    return await exitOf(child)
  } finally {
    forget()
    await child.stop()
  }
}

async function* drain(child: Child, backlog: Backlog, signal: AbortSignal): AsyncGenerator<Piece, void> {
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() }
  let hasEnded = false
  void child.ended.then(() => {
    hasEnded = true
    backlog.wake()
  })
  for (;;) {
    signal.throwIfAborted()
    const chunk = backlog.take()
    if (!backlog.isFull) child.resume()
    if (chunk) yield toPiece(chunk.stream, decoders[chunk.stream].write(chunk.bytes), chunk.bytes)
    else if (hasEnded) break
    else await backlog.wait()
  }
  for (const stream of STREAMS) {
    const text = decoders[stream].end()
    if (text !== '') yield { stream, text, base64: '' }
  }
}

function toPiece(stream: Stream, text: string, bytes: Buffer): Piece {
  return bytes.equals(Buffer.from(text))
    ? { stream, text }
    : { stream, text, base64: bytes.toString('base64') }
}

/** `$.process.spawn`, which streams text alone. */
export async function* spawn(
  launcher: Launcher,
  e: Input<'process.spawn'>,
  signal: AbortSignal,
): AsyncGenerator<Piece, unknown> {
  return yield* mapPieces(pieces(launcher, e, { stdin: e.input, signal }), ({ stream, text }) =>
    text === '' ? undefined : { stream, text },
  )
}

/** Passes on what `change` makes of each piece, and the exit. */
export async function* mapPieces(
  source: AsyncGenerator<Piece, unknown>,
  change: (piece: Piece) => Piece | undefined,
): AsyncGenerator<Piece, unknown> {
  try {
    for (;;) {
      const step = await source.next()
      if (step.done) return step.value
      const piece = change(step.value)
      if (piece) yield piece
    }
  } finally {
    await source.return(undefined)
  }
}
