// Follows a command handler into the scripts that it would run.
import { basename } from 'node:path'
import { invocationOf } from '../../classic/handlers/invocation.ts'
import type { CommandHandler, Environment } from '../../config/types.ts'
import { type Finding, found } from '../finding.ts'
import { fileSource, inlineSource, type Language, type Script, type Source } from '../scripts/script.ts'
import { type Fate, fateOf, hasAlternative, isUnconditional } from '../scripts/shell/flow.ts'
import { readShell } from '../scripts/shell/index.ts'
import { HOLE, ShellTree } from '../scripts/shell/tree.ts'
import type { Target } from '../target.ts'
import { type Launch, locate, missingProgram, tooOldNode, unreadable, unrunnable } from './launch.ts'
import { readStart } from './machine.ts'
import { execQuoting, shellQuoting } from './quoting.ts'
import { languageOfSuffix, type Start, startOf } from './start.ts'

const DEEPEST = 4
const BUILT_INS = new Set(
  `. : [ alias break builtin cd command continue declare disown echo eval exec exit export false getopts hash kill let
  local mapfile popd printf pushd pwd read readarray readonly return set shift shopt source test trap true type typeset
  ulimit umask unset wait`.split(/\s+/),
)

/** A script, and how a handler runs it. */
export interface Use {
  readonly script: Script
  /** What becomes of its exit code. */
  readonly fate: Fate
  readonly hasArguments: boolean
}

interface Step extends Launch {
  readonly fate: Fate
  readonly depth: number
}

/** All that one command handler starts. */
export class Run {
  readonly uses: Use[] = []
  readonly programs = new Set<string>()
  readonly findings: Finding[] = []
  readonly handler: CommandHandler
  /** Scripts that an earlier handler of the same folder has had read. */
  readonly #known: Map<string, Script>
  readonly #first: Step
  readonly #folders: Environment

  private constructor(handler: CommandHandler, { env, projectDir }: Target, known: Map<string, Script>) {
    const project = handler.source.plugin ? undefined : projectDir
    this.handler = handler
    this.#known = known
    this.#folders = {
      CLAUDE_PLUGIN_ROOT: handler.source.root,
      CLAUDE_PROJECT_DIR: project,
      HOME: handler.source.plugin ? undefined : env.HOME,
    }
    this.#first = {
      handler,
      at: handler,
      env,
      projectDir: project,
      isCertain: true,
      isInner: false,
      fate: 'passed',
      depth: 0,
    }
  }

  static async trace(handler: CommandHandler, target: Target, known: Map<string, Script>): Promise<Run> {
    const run = new Run(handler, target, known)
    await run.#begin()
    return run
  }

  async #begin(): Promise<void> {
    const { handler } = this
    const { plugin, root } = handler.source
    // An option is the user's to give, so here every one counts as given.
    const storedOptions = Object.fromEntries(Object.keys(plugin?.userConfig ?? {}).map(key => [key, HOLE]))
    const invocation = invocationOf(
      { ...handler, source: { ...handler.source, plugin: plugin && { ...plugin, storedOptions } } },
      {
        CLAUDE_PROJECT_DIR: this.#folders.CLAUDE_PROJECT_DIR ?? HOLE,
        CLAUDE_PLUGIN_ROOT: root,
        CLAUDE_PLUGIN_DATA: plugin && HOLE,
      },
    )
    if ('kind' in invocation) {
      const { code, why, fix } = invocation.finding
      this.findings.push(found(code, handler, `${why}, so the command does not start.`, fix))
    } else if (handler.args) {
      this.findings.push(...execQuoting(handler))
      if (this.findings.length === 0)
        await this.#start(startOf([invocation.program, ...invocation.args]), this.#first)
    } else if (handler.shell !== 'powershell') {
      await this.#read(inlineSource(handler, handler.command, 'sh'), this.#first, false)
    }
  }

  async #start(start: Start, step: Step): Promise<void> {
    const { program, language, code, script, args } = start
    if (!program || program.includes(HOLE) || step.depth > DEEPEST) return
    if (!program.includes('/')) {
      this.programs.add(program)
      this.findings.push(...missingProgram(program, step), ...tooOldNode(start, step))
    } else if (!language) {
      await this.#execute(program, start, step)
    } else {
      this.#locate(program, step)
    }
    if (language && code !== undefined && !code.includes(HOLE)) {
      await this.#read(inlineSource(step.at, code, language), step, args.length > 0)
    }
    const file = script === undefined || script.includes(HOLE) ? undefined : this.#locate(script, step)
    if (!file) return
    const mismatches = [...unreadable(start, file, step.at)]
    this.findings.push(...mismatches)
    if (language && mismatches.length === 0) await this.#readFile(file, language, step, args.length > 0)
  }

  /** A file that is run by its path, and so by its `#!` line. */
  async #execute(path: string, { args }: Start, step: Step): Promise<void> {
    const file = this.#locate(path, step)
    if (!file) return
    const { text = '' } = readStart(file) ?? {}
    const obstacles = [...unrunnable(file, text, step.at)]
    this.findings.push(...obstacles.filter(({ code }) => step.isCertain || code !== 'command-not-executable'))
    if (obstacles.some(({ code }) => code !== 'command-not-executable')) return
    const shebang = /^#!\s*(.+)/.exec(text)?.[1]?.trim().split(/\s+/)
    const fallback = languageOfSuffix(file) ? ['sh'] : undefined
    const words = shebang ?? fallback
    if (!words) return void this.programs.add(basename(file))
    const at = shebang ? { file, line: 1 } : step.at
    const inner = startOf([...words, file, ...args])
    // A script's `#!` line decides its language, whatever its suffix.
    await this.#start({ ...inner, script: undefined }, { ...step, at, depth: step.depth + 1 })
    this.findings.push(...tooOldNode(inner, { ...step, at }))
    if (inner.language) await this.#readFile(file, inner.language, step, args.length > 0)
  }

  #locate(path: string, step: Step): string | undefined {
    const { file, finding } = locate(path, step)
    if (finding) this.findings.push(finding)
    return file
  }

  async #readFile(file: string, language: Language, step: Step, hasArguments: boolean): Promise<void> {
    const { text, isWhole } = readStart(file) ?? {}
    if (text === undefined || !isWhole || this.uses.some(({ script }) => script.source.file === file)) return
    const source = fileSource(file, text.replace(/^\uFEFF/, ''), language)
    const carriageReturn = language.endsWith('sh') ? source.text.search(/^[^#\n]*\r$/m) : -1
    if (carriageReturn < 0) return this.#read(source, { ...step, isInner: true }, hasArguments)
    const message = 'The lines end in carriage returns, which the shell takes for part of each command.'
    this.findings.push(found('script-line-endings', source.at(carriageReturn), message))
  }

  async #read(source: Source, step: Step, hasArguments: boolean): Promise<void> {
    const tree = source.language.endsWith('sh') ? new ShellTree(source, this.#folders) : undefined
    const key = [this.handler.source.root, source.language, source.file].join()
    const script = (source.file && this.#known.get(key)) || (tree ? readShell(tree) : await readOther(source))
    this.#known.set(key, script)
    this.uses.push({ script, fate: step.fate, hasArguments })
    this.findings.push(...script.faults)
    if (tree && !tree.root.errors?.length) await this.#follow(tree, script, step)
  }

  async #follow(tree: ShellTree, { isWhole }: Script, outer: Step): Promise<void> {
    const misquoted = outer.isInner ? [] : [...shellQuoting(tree)]
    this.findings.push(...misquoted)
    if (misquoted.some(({ code }) => code === 'path-not-expanded')) return
    const { text } = tree.source
    const functions = tree.all('Function').map(({ name }) => name.value)
    const isElsewhere = tree.commands('cd', 'pushd').length > 0
    const looksFirst = /(?:\[|\btest) (?:! )?-[efrsx] /.test(text)
    for (const command of tree.all('Command')) {
      const start = startOf(tree.wordsOf(command))
      const path = start.script ?? start.program
      if (BUILT_INS.has(start.program) || functions.includes(start.program)) continue
      if (isElsewhere && /^(?!\/)(?:.*\/|.*\.\w+$)/.test(path)) continue
      const isSought = ['-v', 'which', 'type', 'hash'].some(test => text.includes(`${test} ${start.program}`))
      const isCertain = path.startsWith('/')
        ? !looksFirst && (!outer.isInner || isUnconditional(tree, command))
        : isWhole &&
          !isSought &&
          !/\bPATH=/.test(text) &&
          isUnconditional(tree, command) &&
          !hasAlternative(tree, command)
      const own = fateOf(tree, command)
      // A script may well ignore how a program inside it fared.
      const fate = own === 'passed' ? outer.fate : outer.isInner ? 'handled' : own
      await this.#start(start, {
        ...outer,
        at: tree.at(command),
        isCertain: outer.isCertain && isCertain,
        fate,
        depth: outer.depth + 1,
      })
    }
  }
}

async function readOther(source: Source): Promise<Script> {
  return source.language === 'node'
    ? (await import('../scripts/node/index.ts')).readNode(source)
    : (await import('../scripts/python/index.ts')).readPython(source)
}
