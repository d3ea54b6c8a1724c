import type { Launch } from '../../system/process/child.ts'
import type { Children } from '../../system/process/children.ts'
import { Held, type Running } from './held.ts'
import type { Plan } from './plan.ts'
import type { InterpreterPool } from './pool.ts'

/** A start blocks the host and takes a core, so it waits until a session's commands have been quiet this long. */
const QUIET_MS = 50
const EXPIRY_MS = 5 * 60_000
/** Spares all other commands the cost of a closer look. */
const MAY_BE_INTERPRETER = /node|python/

interface Waiting {
  readonly held: Held
  readonly plan: Plan
  readonly expiry: NodeJS.Timeout
}

/** Starts one session's commands, and keeps an interpreter waiting for each that has run and may run again. */
export class Standby {
  readonly #pool: InterpreterPool
  readonly #children: Children
  readonly #waiting = new Map<string, Waiting>()
  readonly #wanted = new Map<string, Launch>()
  #commandsAwaited = 0
  #quiet: NodeJS.Timeout | undefined
  #isClosed = false

  constructor(pool: InterpreterPool, children: Children) {
    this.#pool = pool
    this.#children = children
  }

  /** `awaited` settles when the event no longer waits for this command. */
  start(launch: Launch, awaited: Promise<unknown>): Running {
    this.#commandsAwaited++
    void awaited.then(() => this.#restockWhenQuiet())
    const startAfresh = (): Running => this.#children.start(launch)
    const { program, args, cwd, env } = launch
    if (![program, ...args].some(word => MAY_BE_INTERPRETER.test(word))) return startAfresh()

    const key = JSON.stringify([program, args, env.CLAUDE_PLUGIN_ROOT])
    // Without the event and its listener, which would be kept for as long as the interpreter waits.
    this.#wanted.set(key, { program, args, cwd, env, onOutput: ignore })
    return this.#take(key, launch)?.letGo(launch, startAfresh) ?? startAfresh()
  }

  close(): void {
    this.#isClosed = true
    clearTimeout(this.#quiet)
    for (const key of this.#waiting.keys()) this.#remove(key)?.dismiss()
  }

  #take(key: string, launch: Launch): Held | undefined {
    const waiting = this.#waiting.get(key)
    // One that is still starting stays for the next event.
    if (!waiting?.held.isReady) return undefined
    this.#remove(key)
    if (waiting.plan.fits(launch)) return waiting.held
    waiting.held.dismiss()
    return undefined
  }

  #remove(key: string): Held | undefined {
    const waiting = this.#waiting.get(key)
    if (!waiting) return undefined
    this.#waiting.delete(key)
    this.#pool.remove(waiting.held)
    clearTimeout(waiting.expiry)
    return waiting.held
  }

  #restockWhenQuiet(): void {
    this.#commandsAwaited--
    if (this.#wanted.size === 0 || this.#isClosed) return
    clearTimeout(this.#quiet)
    this.#quiet = setTimeout(() => void this.#restock(), QUIET_MS).unref()
  }

  async #restock(): Promise<void> {
    for (const [key, launch] of this.#wanted) {
      if (this.#commandsAwaited > 0) return
      this.#wanted.delete(key)
      // Whatever keeps it from starting now, the ordinary start will meet and report.
      await this.#stock(key, launch).catch(ignore)
    }
  }

  async #stock(key: string, launch: Launch): Promise<void> {
    const { planFor } = await import('./plan.ts')
    const plan = this.#hasRoomFor(key) && planFor(launch)
    if (!plan || !(await this.#pool.canHold(plan, launch, this.#children))) return
    if (!this.#hasRoomFor(key) || !plan.fits(launch)) return

    const held = new Held(launch, plan.interpreter, this.#children)
    const drop = (): void => {
      if (this.#waiting.get(key)?.held === held) this.#remove(key)?.dismiss()
    }
    this.#waiting.set(key, { held, plan, expiry: setTimeout(drop, EXPIRY_MS).unref() })
    this.#pool.add(held)
    void held.gone.then(drop)
  }

  #hasRoomFor(key: string): boolean {
    return !this.#isClosed && !this.#waiting.has(key) && !this.#pool.isFull
  }
}

function ignore(): void {}
