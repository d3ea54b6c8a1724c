import type { Launch } from '../../system/process/child.ts'
import type { Children } from '../../system/process/children.ts'
import { Held } from './held.ts'
import type { Plan } from './plan.ts'
import { stampOfFile } from './stamp.ts'

/** Only there is it tested that a hook cannot tell. */
export const CAN_START_AHEAD = process.platform === 'linux'

const MOST_WAITING = 16

/** What the sessions of one engine share: the room for waiting interpreters, and which of them can be held. */
export class InterpreterPool {
  readonly #waiting = new Set<Held>()
  /** By the stamps of an interpreter and its hold. */
  readonly #proofs = new Map<string, Promise<boolean>>()

  /** When it is, nobody is turned out: sessions that take turns would otherwise each start one in vain. */
  get isFull(): boolean {
    return this.#waiting.size >= MOST_WAITING
  }

  add(held: Held): void {
    this.#waiting.add(held)
  }

  remove(held: Held): void {
    this.#waiting.delete(held)
  }

  /**
   * An interpreter that ignored its hold would run the hook with no event, as a `node` with capabilities would.
   * So each is first tried on arguments that run nothing.
   */
  async canHold({ interpreter, program }: Plan, launch: Launch, children: Children): Promise<boolean> {
    const key = [program, stampOfFile(program), stampOfFile(interpreter.hold)].join()
    const known = this.#proofs.get(key)
    if (known) return known
    const trial = new Held({ ...launch, program, args: interpreter.idle }, interpreter, children)
    this.#proofs.set(key, trial.arrival)
    const isHeld = await trial.arrival
    trial.dismiss()
    // The cause may lie with this session alone, or with its end.
    if (!isHeld) this.#proofs.delete(key)
    return isHeld
  }
}
