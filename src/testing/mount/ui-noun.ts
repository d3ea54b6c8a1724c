import { types } from 'node:util'
import * as v from 'valibot'
import { Future, type Routine, start } from '../../chain/future.ts'
import { isFields } from '../../events/data.ts'
import { toPlain } from '../../mods/copy.ts'
import type { Convert, Realm } from '../../mods/sandbox/realm.ts'
import { type Act, perform } from '../../ui/controls.ts'
import { checked, SHAPES } from '../../ui/requests.ts'
import type { RenderSite } from '../../ui/site.ts'
import type { UiElement } from '../../ui/tree/element.ts'
import { type ElementQuery, type FoundElement, findAll } from '../../ui/tree/query.ts'
import { Mounted } from './mounted.ts'
import { type Screen, settle } from './screen.ts'

/** Gives the test a promise for what `work` gives, once the plugins are loaded. */
type Run = (work: () => unknown, convert?: Convert) => Promise<unknown>

const ACTS = [
  'drawn',
  'press',
  'input',
  'select',
  'key',
  'pointer',
  'post',
  'advance',
  'setBeneath',
  'resize',
  'setWindowFocused',
  'setMotionReduced',
  'redraw',
  'keepsBeneath',
  'unmount',
] as const

const OWNER = v.object({ plugin: v.string() })
const WHERE = v.object({
  ...OWNER.entries,
  requestId: v.optional(v.string()),
  surface: v.optional(v.string()),
})

/** The methods of a test's `$.ui` that play the surface. */
export function uiNoun(screen: Screen, realm: Realm, run: Run): Record<string, unknown> {
  function method(routine: (...args: unknown[]) => Routine<unknown>, convert?: Convert): unknown {
    return realm.expose((...args: unknown[]) => {
      const plain = Future.of(() => toPlain(args))
      return run(() => start(routine(...plain.take())), convert)
    })
  }

  function* mount(target: unknown): Routine<Mounted> {
    const { plugin } = checked('$.ui.mount', OWNER, target)
    const { surface, component, requestId, viewport, props } = checked('$.ui.mount', SHAPES.site, target)
    const minted = screen.newRequestId()
    const site = { surface, component, requestId: requestId ?? minted, ...(viewport && { viewport }), props }
    const mounted = new Mounted(screen.stage, screen.stage.open(site, true), plugin)
    try {
      yield* mounted.redraw()
      return mounted
    } catch (error) {
      screen.stage.close(mounted.drawing)
      throw error
    }
  }

  function handleOf(value: unknown): object {
    const mounted = value as Mounted
    // The search runs in the test's own job, since its pattern is the test's code.
    const finder = (pick: (found: FoundElement[]) => unknown): unknown =>
      realm.expose((query: unknown) => {
        const scope = toPlain(query)
        return run(
          () => start(mounted.drawn(scope)),
          tree => realm.import(pick(findAll(tree as UiElement, readQuery(query)))),
        )
      })
    const handle = Object.assign(realm.runtime.object(), {
      surface: mounted.drawing.site.surface,
      find: finder(found => found[0]),
      findAll: finder(found => found),
    })
    for (const name of ACTS)
      Object.assign(handle, { [name]: method((first, second) => mounted[name](first, second)) })
    return handle
  }

  function* actAnywhere(act: Act['act'], target: unknown): Routine<unknown> {
    const { requestId, surface } = checked(`$.ui.${act}`, WHERE, target)
    const drawings = screen.drawings.filter(
      ({ site }) =>
        (requestId ?? site.requestId) === site.requestId && (surface ?? site.surface) === site.surface,
    )
    for (const drawing of drawings) yield* settle(drawing)
    const result = yield* perform(drawings, { act, ...checked(`$.ui.${act}`, SHAPES[act], target) } as Act)
    for (const drawing of drawings) yield* settle(drawing)
    return result
  }

  function render(e: unknown): Routine<UiElement> {
    checked('$.ui.render', v.pick(SHAPES.site, ['component']), e)
    return screen.drawStill(e as RenderSite)
  }

  return {
    mount: method(mount, handleOf),
    render: method(render),
    press: method(target => actAnywhere('press', target)),
    input: method(target => actAnywhere('input', target)),
    select: method(target => actAnywhere('select', target)),
  }
}

function readQuery(query: unknown): ElementQuery {
  const { type, key, text } = isFields(query) ? query : { type: null, key: null, text: null }
  const isText = (value: unknown): value is string | undefined =>
    value === undefined || typeof value === 'string'
  if (!isText(type) || !isText(key) || !(isText(text) || types.isRegExp(text))) {
    throw new TypeError(
      'A query is { type, key, text, in }. Each is an optional string, and `text` may be a RegExp.',
    )
  }
  // The test's own object could have a method of its own for matching.
  return { type, key, text: isText(text) ? text : new RegExp(text.source, text.flags) }
}
