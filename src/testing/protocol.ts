import type { PluginOptions, UserConfig } from '../config/types.ts'
import type { ClassicEvent } from '../events/classic/table.ts'
import type { Fields } from '../events/data.ts'
import type { Problem } from '../events/problem.ts'
import type { Mod, Program } from '../mods/program.ts'
import type { TestError, TestResult } from './results.ts'

/** The plugin under test. If its mod would not compile, it has none and `problems` say why. */
export interface Subject {
  readonly name: string
  readonly root: string
  readonly userConfig: UserConfig
  readonly mod: Omit<Mod, 'tier' | 'options'> | undefined
  readonly problems: readonly Problem[]
  /** Its classic handlers lie beneath `classic.*`, and really run. */
  readonly runsHandlers: boolean
}

export interface ClassicRequest {
  readonly event: ClassicEvent
  /** As mods see it. */
  readonly input: Fields
  readonly options: PluginOptions | undefined
}

export interface ClassicAnswer {
  readonly result: Fields
  readonly problems: readonly Problem[]
}

export type Compiled = { readonly program: Program } | { readonly problems: readonly Problem[] }

export interface KitSandbox {
  begin(subject: Subject): void
  /** Runs a file's tests, but for the first `skip` of them. Gives what is wrong with the file as a whole. */
  runFile(file: {
    readonly program: Program
    readonly filter: string
    readonly skip: number
  }): TestError | undefined
}

export interface KitHost {
  compile(inline: readonly { readonly name: string; readonly source: string }[]): readonly Compiled[]
  classic(request: ClassicRequest): ClassicAnswer
  started(test: { readonly name: string; readonly index: number }): void
  finished(result: TestResult): void
  output(text: string): void
}
