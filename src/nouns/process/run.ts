import { StringDecoder } from 'node:string_decoder'
import { deadline, untilAborted } from '../../system/abort.ts'
import type { Input } from '../answers.ts'
import { MAX_BYTES, timeoutOf } from '../limits.ts'
import type { Launcher, Pipes } from './launcher.ts'
import { exitOf } from './started.ts'

export interface RunResult {
  readonly exitCode: number
  readonly stdout: string
  readonly stderr: string
  readonly isStdoutTruncated: boolean
  readonly isStderrTruncated: boolean
}

/** The first bytes of one pipe. The rest is read and dropped, so that the program never blocks. */
class Head {
  readonly #chunks: Buffer[] = []
  #size = 0

  add(chunk: Buffer): void {
    if (this.#size < MAX_BYTES) this.#chunks.push(chunk.subarray(0, MAX_BYTES - this.#size))
    this.#size += chunk.length
  }

  get isCut(): boolean {
    return this.#size > MAX_BYTES
  }

  get text(): string {
    const bytes = Buffer.concat(this.#chunks)
    // A decoder holds back a character that the cut has split.
    return this.isCut ? new StringDecoder().write(bytes) : bytes.toString()
  }
}

export async function run(
  launcher: Launcher,
  e: Input<'process.run'>,
  signal: AbortSignal,
): Promise<RunResult> {
  const { argv, init } = e
  const ms = timeoutOf(init?.timeoutMs)
  const heads = { stdout: new Head(), stderr: new Head() }
  const pipes: Pipes = { stdin: init?.stdin, onOutput: (stream, chunk) => heads[stream].add(chunk) }
  const { child } = await launcher.start({ ...init, argv }, pipes, signal)
  const limit = deadline(signal, ms, `${argv[0]} was still running after ${ms} ms, and was ended.`)
  try {
    const { code } = await untilAborted(exitOf(child), limit.signal)
    const { stdout, stderr } = heads
    return {
      exitCode: code ?? 1,
      stdout: stdout.text,
      stderr: stderr.text,
      isStdoutTruncated: stdout.isCut,
      isStderrTruncated: stderr.isCut,
    }
  } finally {
    limit.clear()
    await child.stop()
  }
}
