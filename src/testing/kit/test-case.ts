import { performance } from 'node:perf_hooks'
import { Thrown } from '../../chain/failure.ts'
import { Future, type Routine, start } from '../../chain/future.ts'
import { resolveOptions } from '../../config/options.ts'
import { messageOf } from '../../events/data.ts'
import { BUDGETS } from '../../events/limits.ts'
import { RESERVED_NAMES } from '../../events/origin.ts'
import { LoadError, type Problem, problem } from '../../events/problem.ts'
import { coreService } from '../../mods/sandbox/core-service.ts'
import { Instance, type LoadableMod } from '../../mods/sandbox/instance.ts'
import { Loader } from '../../mods/sandbox/loader.ts'
import { Background } from '../../mods/sandbox/realm.ts'
import { Registrar } from '../../mods/sandbox/registrar.ts'
import { scheduler } from '../../mods/sandbox/scheduler.ts'
import { World } from '../../mods/sandbox/world.ts'
import { stateService } from '../../nouns/state.ts'
import { Screen, spoilsDrawing } from '../mount/screen.ts'
import type { TestError, TestResult } from '../results.ts'
import { engineDollar } from './engine-dollar.ts'
import type { DeclaredTest } from './kit.realm.ts'
import { realHandlers } from './real-handlers.ts'
import { spawnService } from './spawns.ts'
import { standIns, unanswered } from './stand-ins.ts'
import type { TestFile } from './test-file.ts'

/** The engine's own work shares a test's time limit, and must never be what it cuts off. */
const SHORTEST_LIMIT_MS = 1000

/** One test, with a fresh world whose plugins load at the test's first call on `$`. */
export class TestCase {
  readonly world: World
  /** The test itself, as the last plugin of the builtin tier. */
  readonly self: Instance
  /** Its body's time counts toward the timeout alone. */
  readonly task = new Background()
  readonly screen = new Screen()
  readonly #registrar: Registrar
  readonly #loader: Loader
  readonly #problems: Problem[] = []
  readonly #ending = new Future<Error | undefined>()
  #loading: Future<void> | undefined
  #firstFault: Error | undefined

  constructor(
    readonly file: TestFile,
    readonly test: DeclaredTest,
  ) {
    const { root, runsHandlers } = file.subject
    const handlers = runsHandlers ? realHandlers(this) : undefined
    this.world = new World(
      {
        cwd: root,
        overrides: [],
        nouns: {},
        events: [],
        serve: unanswered,
        report: found => this.#problems.push(found),
        announce: (topic, news) => file.announce(topic, news),
        onHookFailed: (visit, error) => {
          const isOwn = visit.hook.link === this.self
          const isAssertion = isOwn && error instanceof Thrown && error.name === 'AssertionError'
          if (isAssertion || spoilsDrawing(visit, error, isOwn)) this.fail(error as Error)
        },
      },
      [
        coreService,
        stateService,
        spawnService,
        world => standIns(world, handlers),
        world => this.screen.attach(world),
      ],
    )
    const mod = {
      name: 'test',
      id: 'test@builtin',
      root,
      tier: 'builtin',
      options: {},
      failsClosed: false,
    } as const
    this.self = new Instance(this.world, { ...mod, program: file.program }, file.realm, false)
    this.#registrar = new Registrar(this.self)
    this.#loader = new Loader(this.world)
  }

  *run(): Routine<TestResult> {
    const { name, timeoutMs } = this.test
    const { realm, program } = this.file
    const startedAt = performance.now()
    const timeout = new Error(`The test did not finish in ${timeoutMs} ms.`)
    const stopTimer = scheduler.after(timeoutMs, () => this.#ending.resolve(timeout))
    realm.onRunaway = () =>
      this.#ending.resolve(new Error('The test never yielded, and was stopped. Look for an endless loop.'))
    scheduler.longestJobMs = Math.min(Math.max(timeoutMs, SHORTEST_LIMIT_MS), BUDGETS.hookMs)
    scheduler.post(realm, this.task, () => this.#callBody())

    const ending = yield* this.#ending
    const ms = performance.now() - startedAt
    stopTimer()
    this.world.close()
    this.self.retire()

    const fault = this.#firstFault ?? ending ?? (ms > timeoutMs ? timeout : undefined)
    const outcome = fault
      ? ({ status: 'fail', error: toTestError(fault, program.entry) } as const)
      : ({ status: 'pass' } as const)
    return { name, ms, problems: this.#problems, ...outcome }
  }

  /** Fails the test, whatever its body goes on to do. */
  fail(error: Error): void {
    this.#firstFault ??= error
  }

  /** To be called when the test calls `$`. From then on it can add no hook. */
  closeRegistration(): void {
    this.#registrar.isOpen = false
  }

  /** Loads the plugins, once. It rejects if any of them is refused. */
  loaded(): Future<void> {
    this.#loading ??= start(this.#load())
    return this.#loading
  }

  #callBody(): void {
    const { realm } = this.file
    // Not called as a method, which would hand it an object of the engine's as `this`.
    const { body } = this.test
    const end = (error?: Error): void => scheduler.enqueue(() => this.#ending.resolve(error))
    const fail = (thrown: unknown): void => end(realm.describe(thrown))
    try {
      realm.runtime.watch(body(engineDollar(this), this.#registrar.on), () => end(), fail)
    } catch (thrown) {
      fail(thrown)
    }
  }

  *#load(): Routine {
    const { subject, tier, inline } = this.file
    const { options, errors } = resolveOptions(subject.userConfig, this.test.options)
    const site = { plugin: subject.name, file: subject.root, line: 0 }
    const problems = [
      ...subject.problems,
      ...errors.map(({ message }) => problem('invalid-option', site, message)),
    ]
    const mods: LoadableMod[] = subject.mod ? [{ ...subject.mod, tier, options }] : []

    const taken = new Set([...RESERVED_NAMES, subject.name, this.self.name])
    for (const { name, tier, source } of this.test.plugins) {
      const compiled = inline.get(source) ?? { problems: [] }
      if (!taken.has(name)) taken.add(name)
      else
        problems.push(
          problem('plugin-name-reserved', { ...site, plugin: name }, `The name "${name}" is taken.`),
        )
      if ('problems' in compiled)
        problems.push(...compiled.problems.map(found => ({ ...found, plugin: name })))
      else
        mods.push({
          name,
          id: `${name}@inline`,
          root: subject.root,
          tier,
          options: {},
          failsClosed: false,
          ...compiled,
        })
    }
    if (problems.length === 0) problems.push(...(yield* this.#loader.load(mods, undefined, [this.self])))

    // A failed step unloads its plugin, but the others go on, and so does the test.
    const refusals = problems.filter(({ code }) => code !== 'create-step-failed')
    this.#problems.push(...problems)
    if (refusals.length > 0) throw new LoadError(refusals)
  }
}

export function toTestError(error: unknown, file: string): TestError {
  if (!(error instanceof Thrown)) return { message: messageOf(error), stack: '', file, line: 0 }
  const message = error.name ? `${error.name}: ${error.message}` : error.message
  return { message, stack: error.stack, file, line: 0, ...error.at }
}
