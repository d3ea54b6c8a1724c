import { Future } from '../chain/future.ts'
import { LoadError, problem } from '../events/problem.ts'
import { SandboxCrash, SandboxProcess } from '../mods/host/process.ts'
import type { Program } from '../mods/program.ts'
import type { RealHandlers } from './classic.ts'
import type { ClassicAnswer, ClassicRequest, Compiled, KitHost, KitSandbox, Subject } from './protocol.ts'
import type { FileResult, TestError, TestResult } from './results.ts'

type Compiler = typeof import('../mods/compile/index.ts')

export interface TestRun {
  readonly dir: string
  readonly files: readonly string[]
  /** Only the tests whose full names hold this text run. */
  readonly filter?: string | undefined
  /** Run the plugin's classic handlers, as is always done when it has no mod. */
  readonly classic?: boolean | undefined
  onOutput(text: string): void
}

/** Runs a plugin's test files, one after another, in one sandbox. */
export class TestRunner {
  /** Where the sandbox's news goes, while a file runs. */
  #listener: Omit<KitHost, 'classic'> | undefined
  #process = this.#spawn()
  #openHandlers: (() => RealHandlers) | undefined
  /** Those of the running test, once it has raised a classic event. */
  #handlers: RealHandlers | undefined
  #closingHandlers: Promise<unknown> = Promise.resolve()

  async *run(run: TestRun): AsyncIterable<FileResult> {
    const [compiler, { loadPlugin }] = await Promise.all([
      import('../mods/compile/index.ts'),
      import('../config/plugin.ts'),
    ])
    const { plugin, handlers } = loadPlugin(run.dir)
    const { name, id, root, version, module: entry, userConfig } = plugin
    if (entry === undefined && handlers.length === 0) {
      throw new LoadError([
        problem(
          'no-hooks-module',
          { plugin: name, file: root, line: 0 },
          'It has no hooks module and no classic hooks to test.',
        ),
      ])
    }
    const runsHandlers = entry === undefined || run.classic === true
    if (runsHandlers) {
      const { RealHandlers } = await import('./classic.ts')
      this.#openHandlers = () => new RealHandlers(plugin, run.onOutput)
    }
    const compiled = entry ? attempt(() => compiler.compileMod({ name, root, entry })) : { problems: [] }
    const mod =
      'program' in compiled ? { name, id, root, version, failsClosed: false, ...compiled } : undefined
    const problems = 'problems' in compiled ? compiled.problems : []
    const subject = { name, root, userConfig, mod, problems, runsHandlers }
    this.#process.peer.tell('begin', subject)

    // The next file compiles while this one runs.
    const compile = (file: string | undefined): Compiled | undefined =>
      file === undefined ? undefined : attempt(() => compiler.compileTest({ root, entry: file }))
    let next = compile(run.files[0])
    for (const [at, file] of run.files.entries()) {
      const result = this.#runFile(file, next as Compiled, subject, run, compiler)
      next = compile(run.files[at + 1])
      yield await result
    }
  }

  async close(): Promise<void> {
    this.#closeHandlers()
    await Promise.all([this.#process.close(), this.#closingHandlers])
  }

  #runHandlers(request: ClassicRequest): Future<ClassicAnswer> {
    const answer = new Future<ClassicAnswer>()
    this.#handlers ??= this.#openHandlers?.()
    this.#handlers?.run(request).then(
      value => answer.resolve(value),
      error => answer.reject(error),
    )
    return answer
  }

  #closeHandlers(): void {
    if (this.#handlers) this.#closingHandlers = Promise.all([this.#closingHandlers, this.#handlers.close()])
    this.#handlers = undefined
  }

  #spawn(): SandboxProcess<KitHost, KitSandbox> {
    return new SandboxProcess<KitHost, KitSandbox>('kit', {
      compile: inline => this.#listener?.compile(inline) ?? [],
      classic: request => this.#runHandlers(request),
      started: test => {
        this.#closeHandlers()
        this.#listener?.started(test)
      },
      finished: result => this.#listener?.finished(result),
      output: text => this.#listener?.output(text),
    })
  }

  async #runFile(
    file: string,
    compiled: Compiled,
    subject: Subject,
    run: TestRun,
    compiler: Compiler,
  ): Promise<FileResult> {
    const tests: TestResult[] = []
    const fault = (message: string, line = 0): TestError => ({ message, stack: '', file, line })
    if ('problems' in compiled) {
      const [first] = compiled.problems
      return {
        file,
        tests,
        error: {
          ...fault(new LoadError(compiled.problems).message),
          file: first?.file ?? file,
          line: first?.line ?? 0,
        },
      }
    }

    const { program } = compiled
    let running: { readonly name: string; readonly index: number } | undefined
    this.#listener = {
      compile: inline =>
        inline.map(one => attempt(() => compiler.compileInline({ ...one, within: program.files }))),
      started(test) {
        running = test
      },
      finished(result) {
        running = undefined
        tests.push(result)
      },
      output: run.onOutput,
    }

    for (let skip = 0; ; ) {
      try {
        const error = await this.#process.hold(
          this.#process.peer.ask('runFile', { program, filter: run.filter ?? '', skip }),
        )
        return { file, tests, ...(error && { error }) }
      } catch (error) {
        if (!(error instanceof SandboxCrash)) throw error
        this.#process = this.#spawn()
        this.#process.peer.tell('begin', subject)
        if (!running) return { file, tests, error: fault(error.message) }
        // The test that took the sandbox down fails, and the rest of the file goes on in a new one.
        tests.push({ name: running.name, status: 'fail', ms: 0, error: fault(error.message), problems: [] })
        skip = running.index + 1
        running = undefined
      }
    }
  }
}

function attempt(compile: () => Program): Compiled {
  try {
    return { program: compile() }
  } catch (error) {
    if (error instanceof LoadError) return { problems: error.problems }
    throw error
  }
}
