import { Future, type Routine, start } from '../../chain/future.ts'
import { findMismatch } from '../../chain/matcher.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { pick } from '../../events/methods/arguments.ts'
import { METHODS } from '../../events/methods.ts'
import type { Candidate } from '../admission.ts'
import { createCodec } from './added-nouns.ts'
import { judge } from './admission.ts'
import { MethodCall } from './calls.ts'
import { Background } from './realm.ts'
import { scheduler } from './scheduler.ts'
import type { Method, Service } from './service.ts'
import { compileWasm } from './wasm.ts'
import type { World } from './world.ts'

const LONGEST_WAIT_AT_EXIT_MS = 30_000

/** The methods of `$` that take or give something that is not data, and so are finished inside the caller's context. */
export function coreService(world: World): Service {
  const work = new Set<Future<void>>()

  const waitUntil: Method = (instance, task, [promise, options]) => {
    const done = new Future<void>()
    const finish = (): void => scheduler.enqueue(() => done.resolve())
    instance.realm.runtime.watch(promise, finish, finish)
    work.add(done)
    done.onSettled(() => work.delete(done))
    scheduler.enqueue(() => world.outside.announce('work', undefined))
    new MethodCall(instance, task, 'session.waitUntil', [undefined, options]).detach()
  }

  function finishWork(): Future<void> {
    const finished = new Future<void>()
    const cancelTimer = scheduler.after(LONGEST_WAIT_AT_EXIT_MS, () => finished.resolve())
    const awaitNext = (): void => {
      const [next] = work
      if (next) next.onSettled(awaitNext)
      else finished.resolve()
    }
    finished.onSettled(cancelTimer)
    awaitNext()
    return finished
  }

  return {
    codecs: { 'engine.create': createCodec(() => world.coreNouns) },
    answers: {
      'session.waitUntil': () => ({ value: undefined }),
      'wasm.compile': ({ base64 }) => ({ value: { base64 } }),
    },
    commands: {
      finishWork,
      judge: ({ candidate, earlier }) => start(judge(world, candidate as Candidate, earlier as string[])),
      mayMatch: ({ event, input }) =>
        world
          .hooksOn(String(event))
          .some(({ matcher }) => !matcher || !findMismatch(matcher.fields, input as Fields, true)),
    },
    methods: {
      'clock.after': timer('clock.after', false),
      'clock.every': timer('clock.every', true),
      'tool.register': disposable('tool'),
      'command.register': disposable('command'),
      'agent.register': disposable('agent'),
      'prompt.fill': fillPrompt,
      'session.waitUntil': waitUntil,
      'wasm.compile': compileWasm,
    },
  }
}

/** What the box holds afterwards comes through the hooks on `prompt.read`, so that a fill is no way around them. */
const fillPrompt: Method = (instance, task, args) => {
  const { realm, mod } = instance
  const fill = new MethodCall(instance, task, 'prompt.fill', args)
  const read = new MethodCall(instance, task, 'prompt.read', [])
  function* fillAndRead(): Routine<Fields> {
    const filled = { ...((yield* fill.run()) as Fields), text: '', cursor: 0 }
    if (!(mod.program.scan.uses.calls as readonly string[]).includes('prompt.read')) return filled
    try {
      return { ...filled, ...pick(yield* read.run(), 'text', 'cursor') }
    } catch {
      return filled
    }
  }
  return realm.promise(
    task,
    () => start(fillAndRead()),
    filled => realm.import(filled),
  )
}

/** Each period is one call, so that a hook, or a test's clock, decides when it ends. */
function timer(name: string, repeats: boolean): Method {
  return (instance, _task, [ms, callback]) => {
    const { realm, mod, world } = instance
    if (typeof callback !== 'function')
      throw new TypeError(`$.${name}: The second argument must be a function.`)
    METHODS[name]?.gather([ms], { plugin: mod.name, tier: mod.tier, root: mod.root, cwd: world.cwd })

    const task = new Background()
    let call = new MethodCall(instance, task, name, [ms])
    const fire = (): void => {
      realm.runDetached(task, () => task.signal.isAborted || callback())
      call = new MethodCall(instance, task, name, [ms])
      if (repeats) scheduler.enqueue(() => scheduler.enqueue(() => task.signal.isAborted || wait()))
    }
    const wait = (): void => {
      const { lulls } = scheduler
      call.run().onSettled(({ state, error }) => {
        if (state === 'rejected') call.reportFailure(error)
        // A hook that ends every period at once would otherwise keep the queue from ever running empty.
        else if (repeats && lulls === scheduler.lulls) scheduler.after(1, fire)
        else fire()
      })
    }
    scheduler.enqueue(wait)

    task.signal.onAbort(() => scheduler.enqueue(() => call.cancel.abort()))
    const cancel = realm.expose(() => task.signal.abort())
    return Object.freeze(Object.assign(realm.runtime.object(), { cancel }))
  }
}

/** Registering gives back `dispose`, which does nothing once the name has been registered again. */
function disposable(noun: string): Method {
  const latest = new WeakMap<object, Map<unknown, MethodCall>>()
  return (instance, task, args) => {
    const { realm, world, origin } = instance
    const call = new MethodCall(instance, task, `${noun}.register`, args)
    return call.promise(value => {
      if (!isFields(value)) return realm.import(value)
      const name = value[noun]
      const registered = latest.get(instance) ?? new Map()
      latest.set(instance, registered.set(name, call))
      const remove = (): unknown =>
        registered.get(name) === call && !instance.isRetired
          ? world.raise(`${noun}.dispose`, { name }, { hooks: [], scope: { origin, stack: [] } })
          : undefined
      const dispose = realm.expose(() =>
        realm.promise(scheduler.current?.task ?? task, remove, () => undefined),
      )
      // Not enumerable, so the result still reads as the plain data that hooks gave.
      return Object.defineProperty(realm.import(value) as Fields, 'dispose', { value: dispose })
    })
  }
}
