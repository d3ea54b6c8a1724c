import { AbortError, Cancel } from '../../chain/cancel.ts'
import { Future, type Routine, start } from '../../chain/future.ts'
import type { Scope } from '../../chain/hook.ts'
import { Pipe, type Sink } from '../../chain/pipe.ts'
import type { Task } from '../../chain/task.ts'
import { type Fields, isFields, messageOf } from '../../events/data.ts'
import { METHODS } from '../../events/methods.ts'
import { problem } from '../../events/problem.ts'
import type { MethodRow } from '../../events/row.ts'
import { toPlain } from '../copy.ts'
import type { Instance } from './instance.ts'
import { Background } from './realm.ts'
import { scheduler } from './scheduler.ts'

/**
 * Each run of a hook has its own `$`, so a call stops the right clock even when another event's job woke it.
 * A `$` that outlives its hook, in a closure, counts toward whatever is running.
 */
export function callerFor(holder: Task | undefined): Task {
  const running = scheduler.current?.task ?? new Background()
  return holder && !holder.isOver && !(running instanceof Background) ? holder : running
}

/** A call on `$`, made in the caller's job. Gives what the method returns, as a value of its context. */
export function callMethod(
  instance: Instance,
  holder: Task | undefined,
  noun: string,
  method: string,
  args: readonly unknown[],
): unknown {
  const { realm, world } = instance
  const name = `${noun}.${method}`
  const task = callerFor(holder)
  const special = world.methods[name]
  if (special) return special(instance, task, args)

  const call = new MethodCall(instance, task, name, args)
  if (call.row.returns === 'nothing') return call.detach()
  if (call.row.returns === 'promise') return call.promise(value => realm.import(value))
  const pipe = new Pipe(sink => call.run(sink), call.cancel)
  const close = (): void => call.cancel.abort()
  return realm.stream(
    () => callerFor(holder),
    pipe,
    value => realm.import(value),
    close,
  )
}

/** Mods tell a denial from other errors by this name. */
class Denied extends Error {
  override readonly name = 'HooksError'
}

/** One call on its way from a plugin's arguments, through the chain, to what the plugin gets back. */
export class MethodCall {
  readonly row: MethodRow
  readonly cancel = new Cancel()
  readonly #args: Future<readonly unknown[]>
  readonly #scope: Scope
  #stopListening: (() => void) | undefined

  constructor(
    readonly instance: Instance,
    readonly task: Task,
    readonly name: string,
    args: readonly unknown[],
  ) {
    this.row = METHODS[name] ?? addedMethod(instance.world.isStream(name))
    this.#scope = task.scopeOf(instance.origin)
    this.#args = Future.of(() => args.map((arg, at) => toPlain(at > 0 ? this.#takeSignal(arg) : arg)))
  }

  promise(convert: (value: unknown) => unknown): Promise<unknown> {
    const deliver = (value: unknown): unknown => {
      this.#stopListening?.()
      return convert(value)
    }
    return this.instance.realm.promise(this.task, () => this.run(), deliver, this.name === 'clock.sleep')
  }

  /** For a method that returns nothing: its failure can only be reported. */
  detach(): void {
    this.instance.backlog.beginWait()
    scheduler.enqueue(() => {
      this.instance.backlog.endWait()
      this.run().onSettled(({ state, error }) => state === 'rejected' && this.reportFailure(error))
    })
  }

  reportFailure(error: unknown): void {
    if (this.cancel.isAborted) return
    const { world, site } = this.instance
    world.report(problem('call-failed', site, `$.${this.name} had no effect: ${messageOf(error)}`))
  }

  /** To be called as the engine's own work. */
  run(sink?: Sink): Future {
    const { instance, cancel, task } = this
    const outcome = new Future()
    // A loop in code that was unloaded would spin on rejections, so its calls are left hanging.
    if (instance.world.isClosed || (instance.isRetired && task.isOver)) return outcome
    cancel.onAbort(() => {
      if (instance.isRetired && task.isOver) return
      if (this.row.whenAborted) outcome.resolve(this.row.whenAborted)
      else outcome.reject(new AbortError(`$.${this.name} was aborted.`))
    })
    if (cancel.isAborted) return outcome
    instance.calls.add(this)
    start(this.#raise(sink, outcome)).onSettled(raised => {
      instance.calls.delete(this)
      if (!cancel.isAborted) outcome.follow(raised)
    })
    return outcome
  }

  *#raise(sink: Sink | undefined, outcome: Future): Routine<unknown> {
    const { instance, row, name, task, cancel } = this
    const { world } = instance
    const args = this.#args.take()
    const event = row.event ?? name
    if (!instance.mayCall)
      throw new Error(`A test's own hooks cannot call $.${name}. Answer from the test's variables.`)
    world.checkCallable(name, task)
    const gathered = row.gather(args, {
      plugin: instance.name,
      tier: instance.tier,
      root: instance.mod.root,
      cwd: world.cwd,
    })
    const stamping = world.stamps[event]?.(gathered, task, outcome)
    const e = world.prepare(event, stamping ? yield* stamping : gathered, task)
    const options = { scope: this.#scope, cancel, caller: task }

    // A streaming twin arrives in one piece when anyone must judge the whole answer.
    const isDirect = row.chunksOf && !world.isIntercepted(event)
    const raised = isDirect
      ? world.call(name, { ...e, ...(isFields(args[2]) && args[2]) }, { ...options, sink, hooks: [] })
      : world.call(event, e, { ...options, sink: row.chunksOf ? undefined : sink })
    const result = (yield* raised) as Fields

    const isCall = world.rowOf(event).kind === 'call' || event.startsWith('telemetry.')
    if (isCall && result.deny !== undefined) throw new Denied(`${instance.name}: $.${name}: ${result.deny}`)
    if (sink && !isDirect) for (const chunk of row.chunksOf?.(result, args) ?? []) yield* sink(chunk)
    if (row.unwrap) return row.unwrap(result, e, args)
    return isCall ? result.value : result
  }

  /** An AbortSignal among the options does not cross. It cancels the call. */
  #takeSignal(options: unknown): unknown {
    if (!isFields(options) || !isFields(options.signal) || !('aborted' in options.signal)) return options
    const { signal, ...others } = options as { signal: AbortSignal }
    const abort = (): void => scheduler.enqueue(() => this.cancel.abort())
    const listener = this.instance.realm.expose(abort)
    if (signal.aborted) abort()
    signal.addEventListener('abort', listener, { once: true })
    this.#stopListening = () => signal.removeEventListener('abort', listener)
    return others
  }
}

/** A method of a noun that a plugin or the host added: its one argument is the event. */
function addedMethod(streams: boolean): MethodRow {
  return { returns: streams ? 'stream' : 'promise', gather: ([input]) => (input ?? {}) as Fields }
}
