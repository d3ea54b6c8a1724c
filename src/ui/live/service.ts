import { Future, start } from '../../chain/future.ts'
import type { Scope } from '../../chain/hook.ts'
import type { Task } from '../../chain/task.ts'
import type { Fields } from '../../events/data.ts'
import { METHODS } from '../../events/methods.ts'
import type { MethodRow } from '../../events/row.ts'
import { toPlain } from '../../mods/copy.ts'
import type { Method, Service } from '../../mods/sandbox/service.ts'
import type { World } from '../../mods/sandbox/world.ts'
import { frameOf } from '../render/frame.ts'
import { blit } from './blit.ts'
import { reveal } from './scroll.ts'
import { LiveSurface } from './surface.ts'

const NO_SURFACE = { deny: 'no-surface: The host draws nothing in this session.' }

/** What a live session has of UI. Without a surface, each call says that nothing is drawn. */
export function uiService(world: World): Service {
  const live = new LiveSurface(world)
  const { surface } = world.outside
  const base = live.stage.service(surface ? [surface] : [])
  const commands = Object.entries(live.commands).map(([name, command]) => [`ui.${name}`, command])
  let isFresh = true

  /** A method whose event can be raised only once the surface has worked out what it means. */
  function resolved(name: string, raise: (e: Fields, scope: Scope, task: Task) => Future | Fields): Method {
    return (instance, task, args) => {
      const { realm, origin, tier, mod } = instance
      const plain = Future.of(() => toPlain(args))
      const begin = (): unknown => {
        world.checkCallable(name, task)
        const e = (METHODS[name] as MethodRow).gather(plain.take(), {
          plugin: mod.name,
          tier,
          root: mod.root,
          cwd: world.cwd,
        })
        return surface ? raise(e, task.scopeOf(origin), task) : NO_SURFACE
      }
      return realm.promise(task, begin, result => realm.import(result))
    }
  }

  return {
    ...base,
    commands: Object.fromEntries(commands),
    methods: {
      ...base.methods,
      'ui.focus': resolved('ui.focus', (e, scope, task) => start(live.focusFor(e, scope, !frameOf(task)))),
      'ui.scroll': resolved('ui.scroll', (e, scope) => reveal(live.windowsOf(scope.origin.plugin), e, scope)),
    },
    answers: {
      ...base.answers,
      ...live.panes.answers,
      'ui.blit': (e, { dispatch }) => ({
        value: surface ? blit(live.views.values(), dispatch.scope.origin.plugin, e) : NO_SURFACE,
      }),
      'session.surfaces': () => ({ value: surface ? [surface] : [] }),
      'session.surface': () => ({ value: surface ?? null }),
    },
    loaded() {
      if (isFresh) live.announce({ isFresh })
      isFresh = false
      return base.loaded?.()
    },
  }
}
