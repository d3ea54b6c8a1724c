import { LoadError, type Position, type Problem, type ProblemCode, problem } from '../../events/problem.ts'

/** Gathers every reason why one plugin's module cannot load. */
export class Refusals {
  readonly #plugin: string
  readonly #problems = new Map<string, Problem>()

  constructor(plugin: string) {
    this.#plugin = plugin
  }

  add(code: ProblemCode, { file, line }: Position, message: string, fix?: string): void {
    const found = problem(code, { plugin: this.#plugin, file, line }, message, fix)
    this.#problems.set(`${file}:${line}:${message}`, found)
  }

  get count(): number {
    return this.#problems.size
  }

  throw(): never {
    const inOrder = [...this.#problems.values()].sort(
      (a, b) => a.file.localeCompare(b.file) || a.line - b.line,
    )
    throw new LoadError(inOrder)
  }
}
