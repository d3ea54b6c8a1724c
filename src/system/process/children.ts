import { type Child, type Launch, startChild } from './child.ts'

/** The processes of one owner, so that none outlives it. */
export class Children {
  readonly #live = new Set<Child>()

  start(launch: Launch): Child {
    const child = startChild(launch)
    this.#live.add(child)
    void child.released.then(() => this.#live.delete(child))
    return child
  }

  /**
   * Ends every tree that still runs or holds its pipes. A daemon that let go of them before its parent
   * exited was meant to live on, and does.
   */
  async stopAll(): Promise<void> {
    await Promise.all([...this.#live].map(child => child.stop()))
  }
}
