import type { Fields } from '../../events/data.ts'

type Next = ((e: Fields) => Promise<Fields>) & { readonly signal: AbortSignal }
type On = (event: string, hook: ($: unknown, e: Fields, next: Next) => unknown) => unknown

interface Wait {
  readonly dueAt: number
  readonly wake: () => void
}

/** The kit's `mock`. Each is a few hooks on the test's `on` that answer from memory. */
export function createMocks(settle: () => Promise<void>): object {
  function clock(on: On, { now: startsAt = 0 }: { readonly now?: number } = {}): object {
    let now = startsAt
    const waits = new Set<Wait>()

    const sleep = (ms: number, signal?: AbortSignal): Promise<void> =>
      new Promise((wake, drop) => {
        const wait = { dueAt: now + ms, wake }
        const abort = (): void => {
          waits.delete(wait)
          drop(signal?.reason)
        }
        waits.add(wait)
        if (signal?.aborted) abort()
        else signal?.addEventListener('abort', abort)
      })

    async function set(target: number): Promise<void> {
      if (!(target >= now)) throw new RangeError(`The clock is at ${now} and cannot go to ${target}.`)
      for (;;) {
        await settle()
        let first: Wait | undefined
        for (const wait of waits)
          if (wait.dueAt <= target && wait.dueAt < (first?.dueAt ?? Infinity)) first = wait
        if (!first) break
        waits.delete(first)
        now = Math.max(now, first.dueAt)
        first.wake()
      }
      now = Math.max(now, target)
    }

    on('clock.now', () => ({ value: now }))
    for (const event of ['clock.sleep', 'clock.after', 'clock.every']) {
      on(event, async (_, e, next) => ({ value: await sleep(e.ms as number, next.signal) }))
    }
    return {
      now: () => now,
      set,
      advance: (ms: number) => set(now + ms),
      settle: () => set(now),
      sleep: (ms: number) => sleep(ms),
    }
  }

  function store(on: On, entries: Fields = {}): void {
    let lastVersion = 0
    const held = new Map(
      Object.entries(entries).map(([key, value]) => [key, { value, version: ++lastVersion }]),
    )
    const versionOf = (key: unknown): number => held.get(key as string)?.version ?? 0

    /** Answers a write, which with `ifVersion` says under `flag` whether it happened. */
    const write = (flag: string, apply: (key: string, value: unknown) => void) => (_: unknown, e: Fields) => {
      const isDue = e.ifVersion === undefined || e.ifVersion === versionOf(e.key)
      if (isDue) apply(e.key as string, e.value)
      return { value: e.ifVersion === undefined ? undefined : { [flag]: isDue, version: versionOf(e.key) } }
    }

    on('store.get', (_, e) => ({
      value: held.get(e.key as string)?.value,
      ...(e.isVersioned ? { version: versionOf(e.key) } : {}),
    }))
    on(
      'store.set',
      write('isSet', (key, value) => held.set(key, { value, version: ++lastVersion })),
    )
    on(
      'store.delete',
      write('isDeleted', key => held.delete(key)),
    )
    on('store.keys', () => ({ value: [...held.keys()] }))
  }

  function env(on: On, variables: Fields): void {
    const values = new Map(Object.entries(variables))
    on('env.get', (_, e) => ({ value: values.get(e.name as string) }))
  }

  function session(on: On): object {
    const rows: Fields[] = []
    on('session.append', async (_, e, next) => {
      const result = await next(e)
      if (result.deny === undefined) rows.push({ ...e, message: result.message })
      return result
    })
    return { appended: () => [...rows] }
  }

  return Object.freeze({ clock, store, env, session })
}
