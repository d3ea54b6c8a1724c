import type { Thrown } from '../../chain/failure.ts'
import type { Routine } from '../../chain/future.ts'
import { Task } from '../../chain/task.ts'
import { BUDGETS } from '../../events/limits.ts'
import { type PluginTier, TIERS } from '../../events/origin.ts'
import type { Problem } from '../../events/problem.ts'
import { toPlain } from '../../mods/copy.ts'
import type { Program } from '../../mods/program.ts'
import { callerFor } from '../../mods/sandbox/calls.ts'
import type { Channel } from '../../mods/sandbox/channel.ts'
import { installGlobals } from '../../mods/sandbox/globals.ts'
import { Invocation } from '../../mods/sandbox/invoke.ts'
import { Realm } from '../../mods/sandbox/realm.ts'
import { scheduler } from '../../mods/sandbox/scheduler.ts'
import { jsxOf } from '../../ui/render/jsx.ts'
import type { Compiled, KitHost, KitSandbox, Subject } from '../protocol.ts'
import type { TestError } from '../results.ts'
import type createKit from './kit.realm.ts'
import type { DeclaredTest, KitPort } from './kit.realm.ts'
import { TestCase, toTestError } from './test-case.ts'

/** One test file: a context of its own, in which its tests are declared and then run in turn. */
export class TestFile {
  readonly realm: Realm
  /** Where the plugin under test sits. */
  tier: PluginTier = 'user'
  /** Inline plugins, by their source text. */
  readonly inline = new Map<string, Compiled>()
  isClosed = false
  readonly #tests: DeclaredTest[] = []
  #stray: Problem | undefined

  constructor(
    readonly program: Program,
    readonly subject: Subject,
    readonly channel: Channel<KitSandbox, KitHost>,
  ) {
    this.realm = new Realm('test', program, this)
    installGlobals(this.realm, (topic, news) => this.announce(topic, news))
    jsxOf(this.realm)
  }

  report(problem: Problem): void {
    this.#stray ??= problem
  }

  announce(topic: string, news: unknown): void {
    if (topic === 'console') this.channel.peer.tell('output', `${(news as { text: string }).text}\n`)
  }

  /** Gives what is wrong with the file as a whole. */
  *run(filter: string, skip: number): Routine<TestError | undefined> {
    const { program, channel } = this
    const fault = (message: string): TestError => ({ message, stack: '', file: program.entry, line: 0 })
    try {
      yield* this.#load()
      if (this.#tests.length === 0) return fault('The file declares no test.')
      const chosen = [...this.#tests.entries()].filter(
        ([index, { name }]) => index >= skip && name.includes(filter),
      )
      yield* this.#compileInline(chosen.flatMap(([, test]) => test.plugins))

      for (const [index, test] of chosen) {
        channel.peer.tell('started', { name: test.name, index })
        // The host must know which test it was if this one takes the process down.
        channel.flush()
        channel.peer.tell('finished', yield* new TestCase(this, test).run())
      }
      yield* scheduler.tick()
      yield* scheduler.idle()
      return this.#stray && { ...fault(this.#stray.message), file: this.#stray.file, line: this.#stray.line }
    } catch (error) {
      return toTestError(error as Thrown, program.entry)
    } finally {
      this.isClosed = true
    }
  }

  *#load(): Routine {
    const { realm } = this
    const port = {
      declare: realm.expose(
        ({ body, ...facts }: DeclaredTest) => void this.#tests.push({ ...toPlain(facts), body }),
      ),
      seat: realm.expose((tier: PluginTier) => {
        if (!TIERS.slice(0, -1).includes(tier))
          throw new TypeError('tier() takes prepend, user, append or builtin.')
        this.tier = tier
      }),
      settle: realm.expose(() =>
        realm.promise(
          callerFor(undefined),
          () => scheduler.idle(),
          () => undefined,
        ),
      ),
    }
    const kit = realm.install<typeof createKit>('kit')(port as KitPort)
    const importFile = realm.link({ 'claude-code/testing': kit })
    yield* new Invocation(realm, new Task(BUDGETS.hookMs), () => undefined).call(() =>
      importFile(this.program.entry),
    )
  }

  *#compileInline(plugins: DeclaredTest['plugins']): Routine {
    const distinct = [...new Map(plugins.map(({ name, source }) => [source, { name, source }])).values()]
    if (distinct.length === 0) return
    const compiled = yield* this.channel.peer.ask('compile', distinct)
    for (const [at, { source }] of distinct.entries()) this.inline.set(source, compiled[at] as Compiled)
  }
}
