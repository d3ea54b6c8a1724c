import * as v from 'valibot'
import type { Routine } from '../../chain/future.ts'
import { isFields } from '../../events/data.ts'
import type { Client } from '../../ui/client/client.ts'
import { type Act, perform } from '../../ui/controls.ts'
import type { Drawing } from '../../ui/drawing.ts'
import { drawersAt } from '../../ui/render/audience.ts'
import { checked, SHAPES } from '../../ui/requests.ts'
import { describeAddress } from '../../ui/site.ts'
import type { Stage } from '../../ui/stage.ts'
import { elementsOf, type UiElement } from '../../ui/tree/element.ts'
import { settle } from './screen.ts'

/** What `$.ui.mount` gives a test. Each method takes the test's arguments as plain data. */
export class Mounted {
  constructor(
    readonly stage: Stage,
    readonly drawing: Drawing,
    /** Whose controls a bare key means. */
    readonly plugin: string,
  ) {}

  *drawn(scope?: unknown): Routine<UiElement> {
    yield* this.#catchUp()
    if (keyIn(scope) === undefined) return this.drawing.tree
    const client = this.#client(scope)
    if (!client.drawn) throw faultOf(client)
    return client.drawn.tree
  }

  *press(target: unknown): Routine<unknown> {
    return yield* this.#perform({ act: 'press', ...checked('press', SHAPES.press, target) })
  }

  *input(target: unknown): Routine<unknown> {
    return yield* this.#perform({ act: 'input', ...checked('input', SHAPES.input, target) })
  }

  *select(target: unknown): Routine<unknown> {
    return yield* this.#perform({ act: 'select', ...checked('select', SHAPES.select, target) })
  }

  *key(given: unknown): Routine {
    const { in: _in, ...event } = checked('key', SHAPES.key, given)
    yield* this.#catchUp()
    const focused = this.drawing.clients.find(({ element }) => element.props?.autoFocus)
    yield* this.#client({ in: keyIn(given) ?? focused?.key }).hear('key', event)
    yield* settle(this.drawing)
  }

  *pointer(given: unknown): Routine {
    const { in: _in, ...event } = checked('pointer', SHAPES.pointer, given)
    yield* this.#catchUp()
    yield* this.#client(given).hear('pointer', event)
    yield* settle(this.drawing)
  }

  *post(data: unknown, scope: unknown): Routine {
    yield* this.#catchUp()
    yield* this.#client(scope).send(data)
    yield* settle(this.drawing)
  }

  *advance(given: unknown): Routine {
    const ms = checked('advance', v.pipe(v.number(), v.finite(), v.minValue(0)), given)
    yield* this.#catchUp()
    for (const client of this.drawing.clients) yield* client.advance(ms)
    yield* settle(this.drawing)
  }

  *setBeneath(shapes: unknown, scope: unknown): Routine {
    const beneath = checked('setBeneath', SHAPES.shapes, shapes)
    yield* this.#change(() => this.#client(scope).setRegion({ beneath }))
  }

  *resize(given: unknown): Routine {
    const size = checked('resize', SHAPES.size, given)
    yield* this.#change(() => this.#client(given).setRegion(size))
  }

  *setWindowFocused(given: unknown): Routine {
    const isWindowFocused = checked('setWindowFocused', v.boolean(), given)
    yield* this.#change(() => this.drawing.setWindow({ isWindowFocused }))
  }

  *setMotionReduced(given: unknown): Routine {
    const isMotionReduced = checked('setMotionReduced', v.boolean(), given)
    yield* this.#change(() => this.drawing.setWindow({ isMotionReduced }))
  }

  *redraw(props?: unknown): Routine {
    this.drawing.update(
      props === undefined ? {} : { props: checked('redraw', SHAPES.site.entries.props, props) },
    )
    const [stillborn] = yield* this.#catchUp()
    if (stillborn) throw faultOf(stillborn)
  }

  *keepsBeneath(): Routine<boolean> {
    const { world, site } = this.drawing
    if (elementsOf(yield* this.drawn()).some(({ type }) => type === 'engine')) return true
    if (!drawersAt(world, site).includes('test')) return false
    throw new Error("The test's own ui.render hook is at this site, so use find to look for what it drew.")
  }

  // biome-ignore lint/correctness/useYield: every act is a routine.
  *unmount(): Routine {
    this.#checkMounted()
    this.stage.close(this.drawing)
  }

  #checkMounted(): void {
    if (this.drawing.isClosed) throw new Error(`${describeAddress(this.drawing.site)} was unmounted.`)
  }

  *#catchUp(): Routine<Client[]> {
    this.#checkMounted()
    const stillborn = yield* settle(this.drawing)
    if (this.drawing.refusal) throw new Error(this.drawing.refusal)
    return stillborn
  }

  *#change(change: () => void): Routine {
    yield* this.#catchUp()
    change()
    yield* settle(this.drawing)
  }

  *#perform(act: Act): Routine<unknown> {
    yield* this.#catchUp()
    const result = yield* perform([this.drawing], { ...act, plugin: act.plugin ?? this.plugin })
    yield* settle(this.drawing)
    return result
  }

  #client(scope: unknown): Client {
    const key = keyIn(scope)
    const { clients } = this.drawing
    const meant = clients.filter(client => key === undefined || client.key === key)
    const [client, another] =
      meant.length > 1 && key !== undefined ? meant.filter(one => one.instance.name === this.plugin) : meant
    if (client && !another) return client
    const drawn =
      clients.length > 0
        ? `It holds ${clients.map(one => JSON.stringify(one.key)).join(' and ')}: name one with \`in\`.`
        : 'It holds none.'
    throw new Error(
      `${key === undefined ? 'The drawing does not hold exactly one Client' : `The drawing holds no Client ${JSON.stringify(key)}`}. ${drawn}`,
    )
  }
}

function keyIn(scope: unknown): unknown {
  return isFields(scope) ? scope.in : undefined
}

function faultOf({ instance, module, fault }: Client): Error {
  return new Error(`${instance.name}: The Client ${module} failed: ${fault}`)
}
