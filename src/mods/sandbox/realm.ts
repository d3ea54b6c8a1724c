import { performance } from 'node:perf_hooks'
import vm from 'node:vm'
import { AbortError, type Cancel } from '../../chain/cancel.ts'
import { Thrown } from '../../chain/failure.ts'
import { Future } from '../../chain/future.ts'
import type { Pipe } from '../../chain/pipe.ts'
import { Task } from '../../chain/task.ts'
import { isFields, messageOf } from '../../events/data.ts'
import { type Position, problem, type Report } from '../../events/problem.ts'
import { copyData } from '../copy.ts'
import { mapStack } from '../positions.ts'
import type { CompiledFile, Program } from '../program.ts'
import type { CompileWasm } from '../realm/environment/wasm.ts'
import type { Runtime } from '../realm/runtime.realm.ts'
import { createModContext, realmScript } from './context.ts'
import { type Place, scheduler } from './scheduler.ts'

const NOTHING = new vm.Script('')
const scripts = new WeakMap<CompiledFile, vm.Script>()
const realmsByPromise = new WeakMap<object, Realm>()

/** Turns data into a value of the context, or the reverse. */
export type Convert = (value: unknown) => unknown

/** Code that no hook is waiting for, such as a timer's. It has no budget but the limit on any one job. */
export class Background extends Task {
  override isOver = true

  constructor() {
    super(Number.POSITIVE_INFINITY)
  }
}

/** What a realm belongs to. None of its code runs once that is closed. */
interface Home {
  readonly isClosed: boolean
  readonly report: Report
}

/** One plugin's context, and the only place where values, errors and promises cross into and out of it. */
export class Realm implements Place {
  readonly runtime: Runtime
  /** Present when the program uses WebAssembly. */
  readonly compileWasm: CompileWasm | undefined
  /** Tasks whose functions have been called and have not answered. */
  readonly running = new Set<Task>()
  /** What cancels each pending `setTimeout` and `setInterval`, by its id. */
  readonly timers = new Map<unknown, () => void>()
  /** Explains that code which no hook was waiting for had to be stopped. */
  onRunaway = (): void => {
    const site = { plugin: this.owner, file: this.program.entry, line: 0 }
    this.home.report(
      problem('background-failed', site, 'Code outside any hook never yielded, and was stopped.'),
    )
  }
  readonly #context: vm.Context
  /** The engine's errors behind the ones that it threw into the context. */
  readonly #causes = new WeakMap<object, unknown>()

  constructor(
    readonly owner: string,
    readonly program: Program,
    readonly home: Home,
  ) {
    const { context, compileWasm } = createModContext(program.polyfills)
    this.#context = context
    this.compileWasm = compileWasm
    this.runtime = this.install('runtime')
    realmsByPromise.set(this.runtime.Promise.prototype, this)
  }

  get isClosed(): boolean {
    return this.home.isClosed
  }

  /** Runs the script built from `NAME.realm.ts` here, and gives its default export. */
  install<T>(name: string): T {
    return realmScript(name).runInContext(this.#context)
  }

  define(globals: object): void {
    Object.assign(this.#context, globals)
  }

  /** A function that imports one of the program's files. No module runs until that is called, in a job. */
  link(builtIns: Readonly<Record<string, object>> = {}): (path: string) => Promise<object> {
    const files = this.program.files.map(file => {
      const script = scripts.get(file) ?? new vm.Script(file.code, { filename: file.path })
      scripts.set(file, script)
      return [file.path, { run: script.runInContext(this.#context), imports: file.imports }]
    })
    let stateHelpers: object | undefined
    return this.runtime.link(Object.fromEntries(files), name => {
      stateHelpers ??= this.runtime.stateHelpers()
      return builtIns[name] ?? stateHelpers
    })
  }

  drain(): void {
    NOTHING.runInContext(this.#context)
  }

  import(data: unknown): unknown {
    return copyData(data, this.runtime, false)
  }

  importFrozen(data: unknown): unknown {
    return copyData(data, this.runtime, true)
  }

  /** Any of the engine's own errors would lead out of the context through its `constructor`. */
  importError(error: unknown): unknown {
    if (!(error instanceof Error)) return error
    const imported = this.runtime.error(error.name, error.message)
    this.#causes.set(imported, error)
    return imported
  }

  /** An error that the engine threw in comes back out as itself. */
  exportError(thrown: unknown): unknown {
    return thrown instanceof Error ? thrown : (this.#causes.get(thrown as object) ?? this.describe(thrown))
  }

  describe(thrown: unknown): Thrown {
    try {
      const { name = '', stack = '' } = isFields(thrown) ? thrown : {}
      const frames = mapStack(String(stack), this.program.files)
        .split('\n')
        .filter(line => /^\s+at /.test(line))
      return new Thrown(String(name), messageOf(thrown), frames.join('\n'), positionOf(frames[0]))
    } catch {
      return new Thrown('', 'a value that cannot be shown', '', undefined)
    }
  }

  /** A function of the context that calls one of the engine's. */
  expose(work: (...args: never[]) => unknown): (...args: unknown[]) => unknown {
    return new Proxy(this.runtime.emptyFunction, {
      apply: (_target, _this, args) => {
        try {
          return work(...(args as never[]))
        } catch (error) {
          throw this.importError(error)
        }
      },
    })
  }

  /** A promise for what `begin` gives once the engine gets to it. The task's clock stops meanwhile, unless `isOwnTime`. */
  promise(task: Task, begin: () => unknown, convert: Convert, isOwnTime = false): Promise<unknown> {
    if (!isOwnTime) task.beginWait()
    if (task !== scheduler.current?.task) scheduler.park(task)
    return new this.runtime.Promise((resolve, reject) => {
      const deliver = (future: Future): void =>
        scheduler.post(this, task, () => {
          if (!isOwnTime) task.endWait()
          try {
            resolve(convert(future.take()))
          } catch (error) {
            reject(this.importError(error))
          }
        })
      scheduler.enqueue(() => Future.of(begin).onSettled(deliver))
    })
  }

  rejected(error: unknown): Promise<never> {
    return this.runtime.Promise.reject(this.importError(error))
  }

  /** A stream that reads `pipe`. `reader` gives the task to which each read counts. */
  stream(reader: () => Task, pipe: Pipe, convertResult: Convert, onClose?: () => void): AsyncGenerator {
    const convert: Convert = item => {
      const { done, value } = item as IteratorResult<unknown>
      return Object.assign(this.runtime.object(), {
        done,
        value: done ? convertResult(value) : this.import(value),
      })
    }
    const next = this.expose(() => this.promise(reader(), () => pipe.read(), convert))
    const close = this.expose(() => onClose && scheduler.enqueue(onClose))
    return this.runtime.toHookStream({ next, return: close } as AsyncIterator<unknown>)
  }

  signal(task: Task, cancel: Cancel): AbortSignal {
    const controller = this.runtime.controller()
    const abort = (): void => controller.abort(this.importError(new AbortError()))
    if (cancel.isAborted) abort()
    else cancel.onAbort(() => scheduler.post(this, task, abort))
    return controller.signal
  }

  /** Runs code that nobody awaits, and reports it if it throws. */
  runDetached(task: Task, work: () => unknown): void {
    scheduler.post(this, task, () => {
      try {
        work()
      } catch (error) {
        this.reportStray(error, 'A timer threw')
      }
    })
  }

  reportStray(thrown: unknown, what: string): void {
    if (this.exportError(thrown) instanceof AbortError) return
    const { name, message, at } = this.describe(thrown)
    const site = { plugin: this.owner, ...(at ?? { file: this.program.entry, line: 0 }) }
    scheduler.enqueue(() =>
      this.home.report(problem('background-failed', site, `${what} ${name && `${name}: `}${message}.`)),
    )
  }

  /** A cut-off also drops the context's queued microtasks, which other tasks may have been counting on. */
  onCutOff(task: Task): void {
    const now = performance.now()
    this.running.delete(task)
    if (task.isOver) this.onRunaway()
    for (const other of this.running) other.isStranded = true
    const stalled = [...this.running].filter(other => !other.isWaiting)
    // Aborting its signal also ends a timer, which would otherwise stall everyone again each period.
    task.signal.abort()
    task.expire(now)
    for (const other of stalled) other.expire(now, 'was lost when other code of its plugin had to be stopped')
  }
}

function positionOf(frame = ''): Position | undefined {
  const [, file, line] = /^\s+at (?:async )?(?:[^/]* \()?(.+):(\d+):\d+\)?$/.exec(frame) ?? []
  return file === undefined ? undefined : { file, line: Number(line) }
}

/** Without this, a promise that a plugin leaves rejected would end the process. */
export function reportUnhandledRejections(): void {
  process.on('rejectionHandled', () => {})
  process.on('unhandledRejection', (reason, promise) => {
    const realm = realmsByPromise.get(Object.getPrototypeOf(promise))
    realm?.runDetached(new Background(), () =>
      realm.reportStray(reason, 'A promise that nobody awaited rejected with'),
    )
  })
}
