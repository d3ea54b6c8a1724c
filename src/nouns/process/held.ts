import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual, promisify } from 'node:util'
import type { Fields } from '../../events/data.ts'
import type { Arrival, HookStream } from '../../mods/session.ts'
import { untilAborted } from '../../system/abort.ts'
import type { Handle } from '../../system/process/child.ts'
import { Turns } from '../../system/turns.ts'
import type { Call, Input } from '../answers.ts'
import { type Content, fromContent } from '../bytes.ts'
import type { SessionFacts } from '../facts.ts'
import { describeFailure } from '../failure.ts'
import { unwrap } from '../results.ts'
import type { Launcher, Request } from './launcher.ts'
import { mapPieces, type Piece, pieces } from './spawn.ts'

const MAX_WAITING_SENDS = 256
const MAX_WAITING_BYTES = 16 * 1024 * 1024

/**
 * A program that `$.process.open` holds. Its whole life is one `process.spawn` stream and each send is
 * another, so that a plugin which guards that event is not bypassed.
 */
export class HeldProgram {
  readonly owner: string
  readonly #mods: SessionFacts['mods']
  readonly #request: Fields
  readonly #output: HookStream
  readonly #life = new AbortController()
  readonly #turns = new Turns()
  readonly #waiting = new Set<Buffer>()
  #handle: Handle | undefined
  #onStart = (): void => {}
  #program: AsyncGenerator | undefined
  /** A pull that no read has taken yet. */
  #pull: Promise<IteratorResult<unknown>> | undefined
  #lastPiece: Piece | undefined

  constructor(facts: SessionFacts, launcher: Launcher, e: Input<'process.open'>, { origin, scope }: Call) {
    this.owner = origin.plugin
    this.#mods = facts.mods
    this.#request = { ...e, cwd: e.cwd ?? facts.cwd, child: randomUUID() }
    const core = (arrival: Arrival): AsyncGenerator => this.#run(launcher, arrival)
    this.#output = facts.mods.stream('process.spawn', this.#request, {
      core,
      scope,
      signal: this.#life.signal,
    })
  }

  /** What its token stands for. */
  get subject(): Fields {
    const { argv, cwd } = this.#request
    return { argv, cwd, ...(this.#handle && { pid: this.#handle.pid }) }
  }

  /** Resolves to its pid, or to nothing when a hook answers in its place. */
  async open(signal: AbortSignal): Promise<number | undefined> {
    const started = new Promise<void>(resolve => {
      this.#onStart = resolve
    })
    this.#pull = this.#output.next()
    const answered = this.#pull.then(step => void (step.done && unwrap('process.spawn', step.value)))
    await untilAborted(Promise.race([started, answered]), signal)
    return this.#handle?.pid
  }

  read(as: 'text' | 'bytes', signal: AbortSignal): Promise<Fields> {
    return this.#turns.take('read', async () => {
      for (;;) {
        this.#pull ??= this.#output.next()
        const step = await untilAborted(this.#pull, signal)
        this.#pull = undefined
        if (step.done) return { exit: unwrap('process.spawn', step.value) }
        const piece = step.value as Piece
        const content = as === 'bytes' ? this.#base64Of(piece) : piece.text
        if (content !== '') return { stream: piece.stream, [as === 'bytes' ? 'base64' : 'text']: content }
      }
    })
  }

  async send(content: Content, call: Call): Promise<void> {
    const bytes = fromContent(content)
    const size = [...this.#waiting].reduce((sum, each) => sum + each.length, bytes.length)
    if (this.#waiting.size >= MAX_WAITING_SENDS || size > MAX_WAITING_BYTES) {
      throw new Error('The program is not reading: 256 sends or 16 MiB already wait. Await each send.')
    }
    this.#waiting.add(bytes)
    await this.#turns
      .take('write', () => this.#raiseSend(content, call))
      .finally(() => this.#waiting.delete(bytes))
  }

  end(): Promise<void> {
    return this.#turns.take('write', async () => void this.#handle?.input.end())
  }

  signal(name: string, to: 'child' | 'group'): void {
    const { pid } = this.#started()
    process.kill(to === 'group' ? -pid : pid, name)
  }

  async close(): Promise<void> {
    this.#life.abort(new Error('The program was closed.'))
    await this.#program?.return(undefined)
  }

  async *#run(launcher: Launcher, { input, signal }: Arrival): AsyncGenerator {
    const onStart = (handle: Handle): void => {
      this.#handle = handle
      this.#onStart()
    }
    const options = { keepsInputOpen: true, signal: AbortSignal.any([signal, this.#life.signal]), onStart }
    this.#program = mapPieces(pieces(launcher, input as Request, options), piece => {
      this.#lastPiece = piece
      return piece
    })
    return { value: yield* this.#program }
  }

  async #raiseSend({ text, base64 }: Content, { scope, signal }: Call): Promise<void> {
    const write = async ({ input: { input = '', base64, ...rest } }: Arrival): Promise<Fields> => {
      if (!isDeepStrictEqual(rest, this.#request))
        throw new Error('A hook can change only the input of a send.')
      const bytes = fromContent({ text: input, base64 } as Content)
      const pipe = this.#started().input
      await untilAborted(
        describeFailure('Sending', promisify<Buffer, void>(pipe.write).call(pipe, bytes)),
        signal,
      )
      return { value: { code: 0, signal: null } }
    }
    // biome-ignore lint/correctness/useYield: a send has no output of its own
    const core = async function* (arrival: Arrival): AsyncGenerator {
      return await write(arrival)
    }
    const e = { ...this.#request, input: text, ...(base64 !== undefined && { base64 }) }
    const sending = this.#mods.stream('process.spawn', e, { core, scope, signal })
    let step = await sending.next()
    while (!step.done) step = await sending.next()
    unwrap('process.spawn', step.value)
  }

  /** The bytes count only while they match the text, which a hook may have masked. */
  #base64Of({ text, base64 }: Piece): string {
    const isAsRead = text === this.#lastPiece?.text && base64 === this.#lastPiece.base64
    if (base64 !== undefined && (isAsRead || Buffer.from(base64, 'base64').toString() === text)) return base64
    return Buffer.from(text).toString('base64')
  }

  #started(): Handle {
    if (this.#handle) return this.#handle
    throw new Error('A hook answered in place of the program, so none is running.')
  }
}
