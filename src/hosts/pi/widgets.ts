import { messageOf } from '../../events/data.ts'
import type { Pane, Ui, View } from '../../ui/host/types.ts'
import { renderTree, windowOf } from '../../ui/terminal/index.ts'
import { targetOf, type UiElement } from '../../ui/tree/element.ts'
import type { PiApi, PiContext, Tui } from './api.ts'
import { operate } from './operate.ts'
import type { Screen } from './screen.ts'

/** What each of the two may take of the terminal's height. */
const SHARE = 1 / 3
const COMMAND = 'pane'

interface Shown {
  readonly view: View
  /** What the mods were last told of its size. */
  size?: string
}

/** The shown pane and the band, above pi's editor. The editor keeps the keys, and `/pane` works the controls. */
export class Widgets {
  readonly #ui: Ui
  readonly #screen: Screen
  #tui: Tui | undefined
  #band: Shown | undefined
  #pane: (Shown & { readonly id: string }) | undefined
  #arranging: Promise<void> = Promise.resolve()

  constructor(pi: PiApi, context: PiContext, ui: Ui, screen: Screen) {
    this.#ui = ui
    this.#screen = screen
    context.ui.setWidget('hookchain', tui => {
      this.#tui = tui
      return { render: columns => this.#render(columns, tui.terminal.rows), invalidate() {} }
    })
    pi.registerCommand(COMMAND, {
      description: "Press a mod's button, fill in its field, scroll, or switch or close its pane",
      handler: () => operate(context, ui, this.#pane?.view, this.#band?.view),
    })
    ui.onChange(() => this.#rearrange())
    this.#rearrange()
  }

  #rearrange(): void {
    this.#arranging = this.#arranging
      .then(() => this.#arrange())
      .catch(error => {
        if (this.#screen.canAsk) this.#screen.show(`hookchain: ${messageOf(error)}`, 'error')
      })
  }

  async #arrange(): Promise<void> {
    const ui = this.#ui
    this.#band ??= await this.#mount('AbovePrompt')
    if (ui.keyboard !== undefined) await ui.giveKeyboard()
    const old = this.#pane
    if (old && old.id !== this.#shownPane?.id) {
      this.#pane = undefined
      await old.view.unmount()
    }
    const id = this.#shownPane?.id
    if (id !== undefined) this.#pane ??= { id, ...(await this.#mount('Pane', id)) }
    this.#tui?.requestRender()
  }

  get #shownPane(): Pane | undefined {
    return this.#ui.panes.find(({ isShown }) => isShown)
  }

  async #mount(component: 'Pane' | 'AbovePrompt', requestId?: string): Promise<Shown> {
    const view = await this.#ui.mount({ component, requestId })
    view.onChange(() => this.#tui?.requestRender())
    return { view }
  }

  #render(columns: number, rows: number): string[] {
    const titles = this.#ui.panes.map(({ title, isShown }) => text(`${title}  `, isShown))
    const heading = { type: 'Text', props: { wrap: 'end' }, children: [...titles, text(`/${COMMAND}`)] }
    const pane = this.#pane ? [...linesOf(heading, columns), ...paint(this.#pane, columns, rows)] : []
    return [...pane, ...(this.#band ? paint(this.#band, columns, rows) : [])]
  }
}

function paint(shown: Shown, columns: number, rows: number): string[] {
  const { view } = shown
  const maxRows = Math.max(1, Math.floor(rows * SHARE))
  const rendering = renderTree(view.tree, { columns, clients: view.clients })
  const window = windowOf(rendering, maxRows, view.offset)
  const regions = rendering.areas.filter(({ element }) => element.client)
  const size = JSON.stringify([columns, rows, window.layout, regions.map(area => [area.columns, area.rows])])
  if (size !== shown.size) {
    shown.size = size
    // These fail only when what they speak of has just gone.
    void Promise.allSettled([
      view.update({
        props: { bodyColumns: columns, maxRows },
        viewport: { columns, rows, isFullscreen: false },
      }),
      view.setLayout(window.layout),
      ...regions.map(({ element, columns, rows }) => view.setRegion(targetOf(element), { columns, rows })),
    ])
  }
  const more = window.below > 0 ? linesOf(text(`↓ ${window.below} more`), columns) : []
  return [...window.rows.map(row => rendering.lines[row] ?? ''), ...more]
}

function text(words: string, isStrong = false): UiElement {
  return { type: 'Text', props: isStrong ? { bold: true } : { dimColor: true }, children: [words] }
}

function linesOf(tree: UiElement, columns: number): readonly string[] {
  return renderTree(tree, { columns }).lines
}
