import type { Descent } from '../../chain/dispatch.ts'
import { Future } from '../../chain/future.ts'
import type { Fields } from '../../events/data.ts'
import type { Service } from '../../mods/sandbox/service.ts'
import type { World } from '../../mods/sandbox/world.ts'
import { isPlainText } from '../tree/rules.ts'
import type { Arrangement, Pane, PlacedRow } from './protocol.ts'

const MOST_PANES = 64
const MOST_PLACED_ROWS = 1000
const NO_SURFACE = { isPlaced: false, reason: 'no-surface: The host draws nothing in this session.' }

/** The panes and placed rows of one session, and who has the keyboard. */
export class Panes {
  keyboard: string | undefined
  readonly placed: PlacedRow[] = []
  readonly #open = new Map<string, Omit<Pane, 'isShown'>>()
  /** What each `$.ui.open({ wait })` is waiting for, by the pane's id. */
  readonly #closings = new Map<string, Future<Fields>>()
  #shown: string | undefined

  constructor(
    readonly world: World,
    readonly onChange: () => void,
  ) {}

  get arrangement(): Arrangement {
    const panes = [...this.#open.values()].map(pane => ({ ...pane, isShown: pane.id === this.#shown }))
    return { panes, placed: [...this.placed], keyboard: this.keyboard }
  }

  get answers(): NonNullable<Service['answers']> {
    return {
      'ui.open': (e, descent) => this.#openPane(e, descent),
      'ui.close': (e, { dispatch }) => {
        this.#checkHolder(String(e.id), dispatch.scope.origin.plugin)
        return this.#remove(e)
      },
      'ui.panes': (_e, { dispatch }) => ({ value: this.#listFor(dispatch.scope.origin.plugin) }),
      'ui.place': ({ id }, { dispatch }) => ({
        value: this.#place(String(id), dispatch.scope.origin.plugin),
      }),
    }
  }

  get #hasSurface(): boolean {
    return this.world.outside.surface !== undefined
  }

  find(id: string): Omit<Pane, 'isShown'> | undefined {
    return this.#open.get(id)
  }

  show(id: string): void {
    if (!this.#open.has(id)) throw new Error(`No pane ${id} is open.`)
    // A pane that goes behind another cannot keep the keyboard.
    if (this.keyboard !== undefined && this.keyboard === this.#shown) this.keyboard = id
    this.#shown = id
    this.onChange()
  }

  giveKeyboard(requestId: string | undefined): void {
    this.keyboard = requestId
    if (requestId !== undefined && this.#open.has(requestId)) this.#shown = requestId
    this.onChange()
  }

  /** The person's close, which a hook may refuse. Gives whether the pane is gone. */
  close(id: string): Future<boolean> {
    const e = { id, origin: { kind: 'person' } }
    if (!this.#open.has(id)) return Future.resolved(true)
    return this.world
      .call('ui.close', e, { bottom: closing => this.#remove(closing) })
      .map(() => !this.#open.has(id))
  }

  #openPane(
    { id: given, title = given, focus, wait, ...wishes }: Fields,
    { dispatch, cancel }: Descent,
  ): unknown {
    const id = String(given)
    const { plugin } = dispatch.scope.origin
    this.#checkHolder(id, plugin)
    if (!isPlainText(title))
      throw new TypeError('The title of a pane must be text without control characters.')
    if (!this.#hasSurface && wait) return { value: NO_SURFACE }
    const isNew = !this.#open.has(id)
    if (isNew && this.#open.size >= MOST_PANES)
      throw new RangeError(`At most ${MOST_PANES} panes can be open.`)

    this.#open.set(id, { ...wishes, id, plugin, title })
    if (!this.#hasSurface) return { value: NO_SURFACE }
    const isKeyboardFree = this.keyboard === undefined
    if (focus && isKeyboardFree) this.keyboard = id
    if ((isNew || focus) && (isKeyboardFree || this.keyboard !== this.#shown)) this.#shown = id
    this.onChange()
    if (!wait) return { value: { isPlaced: true } }

    const closing = this.#closings.get(id) ?? new Future<Fields>()
    this.#closings.set(id, closing)
    cancel.onAbort(() => closing.state === 'pending' && this.#remove({ id, origin: { kind: 'unload' } }))
    return closing.map<Fields>(ending => ({ value: { isPlaced: true, ...ending } }))
  }

  #remove({ id: given, ...ending }: Fields): Fields {
    const id = String(given)
    const closing = this.#closings.get(id)
    this.#closings.delete(id)
    if (this.#open.delete(id)) {
      if (this.keyboard === id) this.keyboard = undefined
      if (this.#shown === id) this.#shown = [...this.#open.keys()].at(-1)
      this.onChange()
    }
    closing?.resolve(ending)
    return { value: undefined }
  }

  #checkHolder(id: string, plugin: string): void {
    const holder = this.#open.get(id)?.plugin ?? plugin
    if (holder !== plugin) throw new Error(`The pane ${id} belongs to ${holder}.`)
  }

  #listFor(plugin: string): Fields[] {
    const isPlaced = this.#hasSurface
    return this.arrangement.panes
      .filter(pane => pane.plugin === plugin)
      .map(({ id, title, isShown }) => ({
        id,
        title,
        isShown: isPlaced && isShown,
        isFocused: this.keyboard === id,
        isPlaced,
      }))
  }

  #place(id: string, plugin: string): Fields {
    if (!this.#hasSurface) return NO_SURFACE
    const requestId = `placed:${plugin}:${id}`
    if (!this.placed.some(row => row.requestId === requestId)) {
      if (this.placed.length >= MOST_PLACED_ROWS)
        return { isPlaced: false, reason: `At most ${MOST_PLACED_ROWS} rows can be placed.` }
      this.placed.push({ id, plugin, requestId })
      this.onChange()
    }
    return { isPlaced: true, requestId }
  }
}
