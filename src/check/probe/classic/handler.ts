import type { Reply } from '../../../classic/handlers/reply.ts'
import type { ClassicOutcome } from '../../../classic/index.ts'
import { testMatcher } from '../../../classic/select/matcher.ts'
import type { CommandHandler } from '../../../config/types.ts'
import { CLASSIC_EVENTS, type ClassicEvent, type ClassicRow } from '../../../events/classic/table.ts'
import { type Problem, type ProblemCode, problem } from '../../../events/problem.ts'
import { HookEngine } from '../../../session/engine.ts'
import type { Bench } from '../bench.ts'
import { type Observation, optionsFor, type Subject, type Verdict } from '../subject.ts'
import type { Spelling } from '../trials/decoys.ts'
import { classicSeries, namesFitting, toolsSeries } from '../trials/events.ts'
import { readSource, type Source } from '../trials/source.ts'
import { inputOf, PROJECT, type Series, type Trial } from '../trials/trial.ts'
import { failing } from '../trials/variations.ts'
import { crashIn, isLintersReport } from './crash.ts'
import { diagnoseFailure } from './failure.ts'
import { bringScripts, type Places, scriptsOf } from './files.ts'
import { diagnoseSuccess } from './success.ts'
import { ErrorWatch } from './watch.ts'

const LONGEST_WAIT_S = 10
const BACKGROUND_WAIT_MS = 2000
/** These tell of the probe's own events, not of the handler. */
const OURS: readonly ProblemCode[] = [
  'allow-not-counted',
  'rule-untestable',
  'handler-cut-off',
  'option-unset',
]
const RUNS_CHECKS = /\b(?:npm|pnpm|yarn)\W+(?:-\S+\W+)?(?:run|test|lint)\b/
const DOES_SLOW_WORK = /\b(?:npx|uvx?|bunx|curl|wget|install|docker|fetch|urllib|requests|https?)\b/

export interface Surroundings extends Places {
  /** The `env` setting, without what looks secret. */
  readonly env: Readonly<Record<string, string>>
  readonly signal: AbortSignal
}

/** One command handler, run alone by an engine of its own. */
export class HandlerSubject implements Subject {
  readonly site: CommandHandler
  readonly event: ClassicEvent
  readonly source: Source
  readonly series: readonly Series[]
  readonly spelling: Spelling = { argument: name => `tool_input.${name}`, field: name => name, isFlat: false }
  readonly #scripts: readonly string[]
  readonly #surroundings: Surroundings
  readonly #row: ClassicRow

  constructor(handler: CommandHandler, surroundings: Surroundings) {
    this.site = handler
    this.event = handler.event as ClassicEvent
    this.#row = CLASSIC_EVENTS[this.event]
    this.#surroundings = surroundings
    this.#scripts = scriptsOf(handler, surroundings)
    const inline = [handler.command, ...(handler.args ?? [])].join('\n')
    this.source = readSource(inline, this.#scripts, handler.source.root)
    const series = this.#row.testsRules
      ? this.#toolsSeries()
      : classicSeries(this.event, handler.matcher, this.source)
    this.series =
      this.#row.block && RUNS_CHECKS.test(this.source.text) ? series.map(withFailingChecks) : series
  }

  async fire(trial: Trial, bench: Bench): Promise<Observation | undefined> {
    const moved = this.#movedTo(bench)
    const handler = trial.isArgument ? withArgument(moved, JSON.stringify(trial.fields)) : moved
    const problems: Problem[] = []
    let reply: Reply | undefined
    const engine = await HookEngine.create(
      {
        dataDir: bench.dataDir,
        startAhead: false,
        host: { onNotice: () => {} },
        onProblem: found => problems.push(found),
      },
      {
        select: configuration => ({ ...configuration, handlers: [handler] }),
        onReply: given => {
          reply ??= given
        },
      },
    )
    const { project: cwd, sessionId: id, transcriptPath } = bench
    const watch = trial.isWatched && new ErrorWatch(bench)
    const env = { ...this.#surroundings.env, ...bench.env, ...trial.env, ...watch?.env }
    const session = await engine.openSession({ cwd, id, transcriptPath, env }, async () => {})
    try {
      const { fields: example } = bench.place({ fields: this.#row.example(PROJECT) })
      const fields = { ...example, ...trial.fields }
      if (trial.isInPlugin) fields.cwd = handler.source.root ?? cwd
      if ('agent_transcript_path' in fields) fields.agent_transcript_path = transcriptPath
      const outcome = await session.dispatch(this.event, fields, { signal: this.#surroundings.signal })
      if (outcome.ran === 0) return undefined
      await Promise.race([session.idle(), new Promise(done => setTimeout(done, BACKGROUND_WAIT_MS).unref())])
      const own = problems.filter(({ code }) => !OURS.includes(code))
      return { ...this.#observe(reply, outcome, own, trial), swallowed: watch?.faultIn(this.source) }
    } finally {
      await session.release()
      await engine.close()
    }
  }

  #observe(reply: Reply | undefined, outcome: ClassicOutcome, found: Problem[], trial: Trial): Observation {
    const { site: handler, source } = this
    if (!reply) return { problems: found, isStuck: true }
    if (reply.kind !== 'printed')
      return { problems: found.map(each => this.#explainWait(each)), isStuck: true }
    // A settings file's hooks are written for one project, whose files the scratch project lacks.
    const isAway = !handler.source.plugin && /no such file|ENOENT|Cannot find|No module/i.test(reply.stderr)
    const isGuess = isAway || trial.isGuess === true
    const isFeedback = this.event === 'PostToolUse' && isLintersReport(reply.stderr, source.files)
    const crash = isFeedback ? undefined : crashIn(reply.stderr, source.files)
    const evidence = { ...reply, handler, source, outcome, problems: found, crash, isGuess }
    const problems = reply.exit === 0 ? diagnoseSuccess(evidence) : diagnoseFailure(evidence)
    return { verdict: verdictOf(outcome, trial), problems, isStuck: reply.isCutShort }
  }

  /** Running out of the probe's own patience is a fault only where a quick answer is due. */
  #explainWait(found: Problem): Problem {
    const { site, event, source } = this
    if (found.code !== 'handler-timed-out') return found
    const isOurLimit = this.#timeout() > LONGEST_WAIT_S
    const isExpected =
      isOurLimit && site.timeout !== undefined && !/^(?:PreToolUse|UserPromptSubmit)$/.test(event)
    const message = isOurLimit
      ? `At ${event}, it gave no answer in the ${LONGEST_WAIT_S} s that probing waits.`
      : found.message
    if (isExpected || DOES_SLOW_WORK.test(source.text)) return problem('not-probed', site, message)
    return isOurLimit
      ? problem(found.code, site, message, 'Look for a wait that never ends, such as for input.')
      : found
  }

  #timeout(): number {
    const { event, site } = this
    const shared = event === 'SessionEnd' && site.source.plugin ? this.#row.timeout : undefined
    return Math.min(shared ?? Infinity, site.timeout ?? this.#row.timeout ?? Infinity)
  }

  /** The handler as it runs on the bench. The trials already fit its matcher. */
  #movedTo(bench: Bench): CommandHandler {
    const { plugin, root } = this.site.source
    if (!root) bringScripts(this.#scripts, this.#surroundings, bench)
    const source = {
      ...this.site.source,
      root: root && bench.install(root),
      plugin: plugin && { ...plugin, storedOptions: optionsFor(plugin, bench) },
    }
    return { ...this.site, source, matcher: undefined, timeout: Math.min(this.#timeout(), LONGEST_WAIT_S) }
  }

  #toolsSeries(): Series[] {
    const { matcher = '', if: rule = '' } = this.site
    const [, ruled, pattern] = /^([\w-]+)(?:\((.+)\))?$/s.exec(rule.trim()) ?? []
    const wanted = pattern
      ?.replace(/\*\*\/|:?\*+$/g, '')
      .replaceAll('*', 'app')
      .trim()
    const selection = {
      names: ruled ? [ruled] : namesFitting(matcher),
      accepts: (tool: string) =>
        tool === (ruled ?? tool) && testMatcher(matcher, this.#row.matcher, tool).kind === 'hit',
      wanted: wanted ? [wanted] : [],
      seesResult: this.event === 'PostToolUse',
    }
    return toolsSeries(selection, this.source)
  }
}

/** A gate on the project's checks acts at its usual event, or before a commit or a push. */
function withFailingChecks(series: Series): Series {
  const { harmless, alarming } = series
  const gated = alarming.filter(trial => /^git (?:commit|push)/.test(String(inputOf(trial).command)))
  return { ...series, alarming: [...[harmless[0], ...gated.slice(0, 2)].map(failing), ...alarming] }
}

function withArgument(handler: CommandHandler, text: string): CommandHandler {
  const { command, args } = handler
  if (args) return { ...handler, args: [...args, text] }
  return { ...handler, command: `${command} '${text.replaceAll("'", '\\u0027')}'` }
}

function verdictOf(outcome: ClassicOutcome, { fields }: Trial): Verdict | undefined {
  const hasContext = outcome.context.length > 0
  // At Stop, context sends the model back as a block does, and ending the turn beats both.
  if ('stop_hook_active' in fields)
    return outcome.continue && (outcome.blocked || hasContext) ? 'refuses' : undefined
  if (outcome.blocked || !outcome.continue) return 'refuses'
  if (outcome.updatedInput || outcome.updatedOutput) return 'rewrites'
  if (outcome.decision) return outcome.decision === 'allow' ? 'allows' : 'asks'
  return hasContext ? 'adds context' : undefined
}
