import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { Thrown } from '../../chain/failure.ts'
import type { Routine } from '../../chain/future.ts'
import { type Fields, messageOf } from '../../events/data.ts'
import { ENGINE, type Origin } from '../../events/origin.ts'
import { problem } from '../../events/problem.ts'
import type { Instance } from '../../mods/sandbox/instance.ts'
import { Frame, type Handler } from '../render/frame.ts'
import { Sealer } from '../render/seal.ts'
import { addressOf, type RenderSite } from '../site.ts'
import { adapt } from '../tree/adapt.ts'
import { COMPONENTS } from '../tree/components.ts'
import type { UiElement } from '../tree/element.ts'
import { UI_LIMITS } from '../tree/limits.ts'
import { payload } from '../tree/props.ts'
import { CLIENT_ELEMENTS } from '../tree/surfaces.ts'
import { treeFlaw } from '../tree/validate.ts'
import { ClientModules } from './modules.ts'
import { Port } from './port.ts'
import { cutToSize, type Region } from './region.ts'

const MOST_RENDERS_IN_A_ROW = 4
const LONGEST_REASON = 200

type Phase = 'load' | 'render' | 'run'

/** One running `Client`. After a fault it does nothing more. */
export class Client {
  readonly key: string
  readonly module: string
  readonly port: Port
  /** What it last drew, and the frame that holds its handlers. */
  drawn: { readonly tree: UiElement; readonly frame: Frame } | undefined
  /** Why it stopped. */
  fault: string | undefined
  readonly #modules: ClientModules
  #draw: Handler | undefined
  #region: Region
  #props: unknown
  #isStale = true

  constructor(
    readonly instance: Instance,
    readonly site: RenderSite,
    /** The element that put it in the drawing. */
    public element: UiElement,
    region: Region,
    readonly onFault: () => void,
  ) {
    this.key = String(element.props?.key)
    this.module = String(element.props?.module)
    this.#props = element.props?.props
    this.#region = region
    this.#modules = ClientModules.of(instance)
    this.port = new Port(this.#modules, region)
  }

  /** Whether it has a render or a post outstanding. */
  get isBusy(): boolean {
    return !this.fault && (this.#isStale || this.port.hasNewState || this.port.post !== undefined)
  }

  setProps(props: unknown): void {
    this.#isStale ||= !isDeepStrictEqual(props, this.#props)
    this.#props = props
  }

  setRegion(change: Partial<Region>): void {
    this.#region = { ...this.#region, ...change }
    const region = cutToSize(this.#region)
    this.#isStale ||= !isDeepStrictEqual(region, this.port.region)
    this.port.region = region
  }

  /** Loads the module and draws once. */
  *start(): Routine {
    yield* this.#guard('load', this.#load())
    yield* this.#guard('render', this.#render())
  }

  /** Draws until the module stops setting state. */
  *refresh(): Routine {
    yield* this.#guard('render', this.#renderAll())
  }

  /** Gives whether a listener heard it. */
  *hear(kind: 'key' | 'pointer', event: object): Routine<boolean> {
    const listener = this.fault ? undefined : this.port.listeners[kind]
    if (listener) yield* this.run(listener, [event])
    return listener !== undefined
  }

  /** Calls one of the module's functions with data. */
  *run(handler: Handler, args: readonly unknown[]): Routine {
    yield* this.#guard('run', this.#call(handler, args))
  }

  /** Moves its frame clock on, firing each timer at every interval that is crossed. */
  *advance(ms: number): Routine {
    const { port } = this
    const until = port.now + ms
    for (let timer = port.nextTimer; timer && timer.dueAt <= until && !this.fault; timer = port.nextTimer) {
      port.now = timer.dueAt
      timer.dueAt += timer.everyMs
      yield* this.run(timer.fire, [])
    }
    port.now = until
  }

  /** Hands the plugin's hooks what the module last posted. */
  *deliver(): Routine {
    const { post } = this.port
    this.port.post = undefined
    if (post && !this.fault) yield* this.send(post.data)
  }

  *send(data: unknown): Routine {
    // As in JSON, a field that is undefined is left out.
    const json = Object(data) === data ? JSON.parse(JSON.stringify(data)) : data
    if (!payload.test(json))
      return this.#report('ui-post-dropped', `posted something other than ${payload.wanted}`)
    const { props } = yield* this.#tell(
      'ui.message',
      { data: json },
      { plugin: 'client', tier: this.instance.tier },
    )
    if (props === undefined) return
    if (payload.test(props)) this.setProps(props)
    else this.#report('ui-post-dropped', `was answered with props other than ${payload.wanted}`)
  }

  *#load(): Routine {
    this.#draw = yield* this.#modules.load(this.module)
  }

  *#call(handler: Handler, args: readonly unknown[]): Routine {
    const { realm } = this.#modules
    yield* this.#modules.call(() => void handler(...args.map(arg => realm.importFrozen(arg))))
  }

  *#renderAll(): Routine {
    for (let renders = 0; this.#draw && (this.#isStale || this.port.hasNewState); renders++) {
      if (renders === MOST_RENDERS_IN_A_ROW)
        throw new Error('It sets state on every render. Set it from a listener or a timer.')
      yield* this.#render()
    }
  }

  *#render(): Routine {
    const { port, site } = this
    const { realm } = this.#modules
    const frame = new Frame(site)
    const draw = this.#draw as Handler
    this.#isStale = false
    port.hasNewState = false
    const tree = yield* this.#modules.call<UiElement>(
      () => draw(realm.importFrozen(this.#props), port.surface),
      value => new Sealer(frame, this.instance, realm).seal(value),
    )
    // A dialog's need for the host's own drawing is met by the tree around the Client.
    const component = COMPONENTS[site.component].isDialog ? 'Placed' : site.component
    const flaw = treeFlaw(tree, { component, elements: CLIENT_ELEMENTS })
    if (flaw) throw new Error(flaw)
    if (JSON.stringify(tree).length > UI_LIMITS.characters)
      throw new Error(`Its tree is longer than ${UI_LIMITS.characters} characters.`)
    this.drawn = { tree: adapt(tree, site.surface), frame }
  }

  *#guard(phase: Phase, work: Routine): Routine {
    if (this.fault) return
    try {
      yield* work
    } catch (error) {
      const reason = oneLine(messageOf(error))
      this.fault = reason
      this.drawn = undefined
      this.port.timers.clear()
      this.#report('ui-client-failed', `failed: ${reason.replace(/\.$/, '')}`, error)
      yield* this.#tell('ui.fault', { phase, reason }, ENGINE)
      this.onFault()
    }
  }

  /** Raises an event that only its own plugin hears. */
  *#tell(event: string, fields: Fields, origin: Origin): Routine<Fields> {
    const { world, name } = this.instance
    const e = { ...addressOf(this.site), element: this.key, module: this.module, ...fields }
    const hooks = world.hooksOn(event).filter(hook => hook.link.name === name)
    return (yield* world.call(event, e, {
      hooks,
      scope: { origin, stack: [] },
      bottom: () => ({}),
    })) as Fields
  }

  #report(code: 'ui-client-failed' | 'ui-post-dropped', what: string, error?: unknown): void {
    const { world, name, mod } = this.instance
    const site = {
      plugin: name,
      file: join(mod.root, this.module),
      line: 0,
      ...(error instanceof Thrown && error.at),
    }
    world.report(problem(code, site, `The Client ${JSON.stringify(this.key)} ${what}.`))
  }
}

function oneLine(text: string): string {
  const line = text.replace(/[\p{Cc}\s]+/gu, ' ').trim() || 'The module failed without a message.'
  return line.length > LONGEST_REASON ? `${line.slice(0, LONGEST_REASON - 1)}…` : line
}
