import type { Fields } from '../../events/data.ts'
import type { ClientPicture, Picture, SiteChange, SiteRequest, ViewCommands } from '../live/protocol.ts'
import { checked, SHAPES } from '../requests.ts'
import type { UiElement } from '../tree/element.ts'
import type { Listeners } from './listeners.ts'
import type { Move, View } from './types.ts'

type Arguments<Name extends keyof View> = View[Name] extends (...args: infer Args) => unknown ? Args : never

/** A view's way to its other half, in the sandbox. */
export interface ViewLine {
  send<Name extends keyof ViewCommands>(
    command: Name,
    args: Parameters<ViewCommands[Name]>[0],
  ): Promise<unknown>
  unmount(): Promise<void>
}

export class RemoteView implements View {
  tree: UiElement = { type: 'engine', ref: 0 }
  engineProps: readonly Fields[]
  clients: readonly ClientPicture[] = []
  focused: Picture['focused']
  offset = 0
  readonly #line: ViewLine
  readonly #listeners: Listeners

  constructor(
    /** As it now stands, so that it can be mounted again. */
    public site: SiteRequest & { readonly requestId: string },
    line: ViewLine,
    listeners: Listeners,
  ) {
    this.engineProps = [site.props ?? {}]
    this.#line = line
    this.#listeners = listeners
  }

  show(picture: Picture): void {
    Object.assign(this, picture)
    this.#listeners.tell()
  }

  onChange(listener: () => void): () => void {
    return this.#listeners.add(listener)
  }

  async update(given: SiteChange): Promise<void> {
    const change = checked('update', SHAPES.change, given)
    this.site = {
      ...this.site,
      viewport: change.viewport ?? this.site.viewport,
      props: { ...this.site.props, ...change.props },
    }
    await this.#line.send('update', change)
  }

  unmount(): Promise<void> {
    return this.#line.unmount()
  }

  async press(target: unknown): Promise<void> {
    await this.#line.send('act', { act: 'press', ...checked('press', SHAPES.press, target) })
  }

  async input(target: unknown): Promise<void> {
    await this.#line.send('act', { act: 'input', ...checked('input', SHAPES.input, target) })
  }

  async select(target: unknown): Promise<void> {
    await this.#line.send('act', { act: 'select', ...checked('select', SHAPES.select, target) })
  }

  async focus(target?: unknown): Promise<Move> {
    return (await this.#line.send('focus', {
      target: target === undefined ? undefined : checked('focus', SHAPES.target, target),
    })) as Move
  }

  async setLayout(layout: unknown): Promise<void> {
    await this.#line.send('layout', checked('setLayout', SHAPES.layout, layout))
  }

  async scroll(...[by, pointer]: Arguments<'scroll'>): Promise<Move> {
    return (await this.#line.send('scroll', { by: checked('scroll', SHAPES.number, by), pointer })) as Move
  }

  async point(...[target, event]: Arguments<'point'>): Promise<void> {
    checked('point', SHAPES.pointer, event)
    await this.#line.send('pointer', { target: checked('point', SHAPES.target, target), event })
  }

  async setRegion(...[target, { beneath = [], ...size }]: Arguments<'setRegion'>): Promise<void> {
    const region = {
      ...checked('setRegion', SHAPES.size, size),
      beneath: checked('setRegion', SHAPES.shapes, beneath),
    }
    await this.#line.send('region', { target: checked('setRegion', SHAPES.target, target), region })
  }

  async setWindow(state: unknown): Promise<void> {
    await this.#line.send('window', checked('setWindow', SHAPES.window, state))
  }
}
