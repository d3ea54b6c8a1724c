import { Future } from '../../chain/future.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { setOwn, toPlain } from '../../mods/copy.ts'
import type { Method } from '../../mods/sandbox/service.ts'
import { isPluginComponent } from '../tree/components.ts'
import { UI_LIMITS } from '../tree/limits.ts'
import { PROPS } from '../tree/props.ts'
import { hooksForPlugin } from './audience.ts'
import { frameOf } from './frame.ts'
import { Sealer } from './seal.ts'

/** `$.ui.render`: draws a plugin's own component inside the drawing that the caller is making. */
export const renderPluginSite: Method = (instance, task, [given]) => {
  const { realm, world, origin } = instance
  const frame = frameOf(task)

  const asked = Future.of(() => {
    world.checkCallable('ui.render', task)
    if (!frame) throw new Error('$.ui.render can be called only by a ui.render hook, while it draws.')
    const {
      plugin,
      component,
      requestId = frame.site.requestId,
      props,
    } = isFields(given) ? given : ({} as Fields)
    if (
      typeof plugin !== 'string' ||
      !isPluginComponent(component) ||
      typeof requestId !== 'string' ||
      !isFields(props)
    ) {
      throw new TypeError(
        '$.ui.render takes { plugin, component, props }, where the component begins in lower case.',
      )
    }
    const { surface, viewport } = frame.site
    const e = {
      surface,
      plugin,
      component,
      requestId,
      ...(viewport && { viewport }),
      props: sealProps(props, new Sealer(frame, instance), 0),
    }
    return { e, scope: frame.enter(task.scopeOf(origin)) }
  })

  const draw = (): Future => {
    const { e, scope } = asked.take()
    const bottom = (): Fields => ({ type: 'Box', props: {}, children: [] })
    return world.call('ui.render', e, { hooks: hooksForPlugin(world, e.plugin), scope, caller: task, bottom })
  }
  return realm.promise(task, draw, tree => realm.import(tree))
}

/** Props may hold elements, whose handlers must stay with the caller. */
function sealProps(value: unknown, sealer: Sealer, depth: number): unknown {
  if (depth > UI_LIMITS.depth) return toPlain(value)
  if (Array.isArray(value)) return [...value].map(one => sealProps(one, sealer, depth + 1))
  if (!isFields(value) || Object.keys(value).length === 0) return toPlain(value)
  if (typeof value.type === 'string' && Object.hasOwn(PROPS, value.type)) return sealer.seal(value)
  const sealed = {}
  for (const [name, one] of Object.entries(value)) setOwn(sealed, name, sealProps(one, sealer, depth + 1))
  return sealed
}
