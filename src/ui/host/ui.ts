import type { Fields } from '../../events/data.ts'
import type { Surface } from '../../events/types/records.ts'
import type { KeyOutcome, News, Pane, PlacedRow, SiteRequest, SurfaceCommands } from '../live/protocol.ts'
import { checked, SHAPES } from '../requests.ts'
import { Listeners } from './listeners.ts'
import type { Ui, View } from './types.ts'
import { RemoteView } from './view.ts'

/** What a surface needs of its session. */
export interface UiLine {
  readonly surface: Surface | undefined
  command(name: string, args: Fields): Promise<unknown>
  /** Runs a host's listener, and reports it if it throws. */
  guard(work: () => void): void
}

/** The host's half of a session's surface. */
export class RemoteUi implements Ui {
  panes: readonly Pane[] = []
  placed: readonly PlacedRow[] = []
  keyboard: string | undefined
  readonly #line: UiLine
  readonly #listeners: Listeners
  readonly #views = new Map<number, RemoteView>()
  /** Those that the sandbox has mounted, and would have to mount again after a restart. */
  readonly #mounted = new Set<number>()
  #lastView = 0

  constructor(line: UiLine) {
    this.#line = line
    this.#listeners = new Listeners(line.guard)
  }

  hear(news: News): void {
    if ('picture' in news) this.#views.get(news.view)?.show(news.picture)
    else if ('arrangement' in news) this.#arrange(news.arrangement)
    else this.#startAfresh()
  }

  onChange(listener: () => void): () => void {
    return this.#listeners.add(listener)
  }

  async mount(request: SiteRequest): Promise<View> {
    const { component, requestId = component, ...others } = checked('mount', SHAPES.request, request)
    const id = ++this.#lastView
    const view = new RemoteView(
      { component, requestId, ...others },
      {
        send: (command, args) => this.#send('view', { view: id, command, args }),
        unmount: async () => {
          this.#mounted.delete(id)
          if (this.#views.delete(id)) await this.#send('unmount', { view: id })
        },
      },
      new Listeners(this.#line.guard),
    )
    this.#views.set(id, view)
    try {
      await this.#send('mount', { ...view.site, view: id })
    } catch (error) {
      this.#views.delete(id)
      throw error
    }
    this.#mounted.add(id)
    return view
  }

  async showPane(id: string): Promise<void> {
    await this.#send('showPane', { id })
  }

  async closePane(id: string): Promise<boolean> {
    return (await this.#send('closePane', { id })) as boolean
  }

  async giveKeyboard(requestId?: string): Promise<void> {
    await this.#send('giveKeyboard', { requestId })
  }

  async key(press: Parameters<Ui['key']>[0]): Promise<KeyOutcome> {
    checked('key', SHAPES.key, press)
    return (await this.#send('key', press)) as KeyOutcome
  }

  #send<Name extends keyof SurfaceCommands>(
    name: Name,
    args: Parameters<SurfaceCommands[Name]>[0],
  ): Promise<unknown> {
    if (!this.#line.surface)
      throw new TypeError("This session draws nothing. Start it with a surface, as in `surface: 'terminal'`.")
    return this.#line.command(`ui.${name}`, { ...args })
  }

  #arrange({ panes, placed, keyboard }: Pick<Ui, 'panes' | 'placed' | 'keyboard'>): void {
    Object.assign(this, { panes, placed, keyboard })
    this.#listeners.tell()
  }

  /** A restart of the sandbox takes the panes with it. Every other site is mounted again. */
  #startAfresh(): void {
    if (this.panes.length + this.placed.length > 0 || this.keyboard)
      this.#arrange({ panes: [], placed: [], keyboard: undefined })
    for (const id of this.#mounted) {
      const { site } = this.#views.get(id) as RemoteView
      // If the sandbox dies again, that is reported, and its successor says that it is fresh too.
      if (site.component !== 'Pane') this.#send('mount', { ...site, view: id }).catch(() => {})
    }
  }
}
