import { formatWithOptions } from 'node:util'
import { Background, type Realm } from './realm.ts'
import { scheduler } from './scheduler.ts'

const CONSOLE_LEVELS = ['debug', 'error', 'info', 'log', 'trace', 'warn']

type Announce = (topic: string, news: unknown) => void

/** Adds `console`, whose lines go to `announce`. */
export function installConsole(realm: Realm, announce: Announce): void {
  const write = realm.expose((...values: unknown[]) => {
    // A custom inspector would be handed the engine's own functions.
    const text = formatWithOptions({ customInspect: false, depth: 6 }, ...values)
    scheduler.enqueue(() => announce('console', { plugin: realm.owner, text }))
  })
  const console = realm.runtime.object()
  for (const level of CONSOLE_LEVELS) console[level] = write
  realm.define({ console })
}

/** Adds the globals that need the engine: `console` and timers. */
export function installGlobals(realm: Realm, announce: Announce): void {
  installConsole(realm, announce)
  const { timers } = realm
  let lastTimer = 0
  const clear = (id: unknown): void => {
    timers.get(id)?.()
    timers.delete(id)
  }
  const timer = (repeats: boolean): unknown =>
    realm.expose((callback: (...args: unknown[]) => unknown, ms: unknown, ...args: unknown[]) => {
      const id = ++lastTimer
      const delayMs = Math.max(1, Number(ms) || 0)
      const task = new Background()
      task.signal.onAbort(() => clear(id))
      const fire = (): void => {
        if (repeats && !realm.isClosed) timers.set(id, scheduler.after(delayMs, fire))
        else timers.delete(id)
        realm.runDetached(task, () => callback(...args))
      }
      timers.set(id, scheduler.after(delayMs, fire))
      return id
    })
  realm.define({
    setTimeout: timer(false),
    setInterval: timer(true),
    clearTimeout: realm.expose(clear),
    clearInterval: realm.expose(clear),
  })
}
