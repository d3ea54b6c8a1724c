import { setTimeout } from 'node:timers/promises'
import type { Playground } from '../playground.ts'
import type { Scene } from '../screen/scene.ts'
import type { Input } from '../tty/input.ts'
import { chordOf } from './editing.ts'
import { paste, pressKey } from './keys.ts'
import { Mouse } from './mouse.ts'

/** How long a key waits for the one before it. A handler may itself be waiting for the person. */
const PATIENCE_MS = 1000

/** Acts on what the person does, in order, so that each key meets what the last one left. */
export class Controller {
  readonly #playground: Playground
  readonly #scene: () => Scene
  readonly #mouse: Mouse
  #queue: Promise<unknown> = Promise.resolve()

  constructor(playground: Playground, scene: () => Scene) {
    this.#playground = playground
    this.#scene = scene
    this.#mouse = new Mouse(playground)
  }

  hear(input: Input): void {
    if (input.kind === 'key' && chordOf(input.press) === 'ctrl+c') this.#playground.quit(0)
    else if (input.kind === 'pointer' && input.pointer.type === 'move' && !input.pointer.wheel)
      void this.#act(input)
    else this.#queue = this.#queue.then(() => this.#patiently(input))
  }

  async #patiently(input: Input): Promise<void> {
    const done = new AbortController()
    const { signal } = done
    await Promise.race([
      this.#playground.attempt(this.#act(input)),
      setTimeout(PATIENCE_MS, 0, { signal, ref: false }),
    ])
    done.abort()
  }

  async #act(input: Input): Promise<unknown> {
    const playground = this.#playground
    if (input.kind === 'pointer') return this.#mouse.hear(input.pointer, this.#scene())
    const refresh = (): unknown => playground.focus === 'site' && this.#scene()
    refresh()
    return input.kind === 'paste' ? paste(playground, input.text) : pressKey(playground, input.press, refresh)
  }
}
