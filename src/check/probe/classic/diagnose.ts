// The engine reads one reply at a time. Knowing the script, and that it set the event up, the probe can say more.
import { withDetail } from '../../../classic/finding.ts'
import type { Printed } from '../../../classic/handlers/reply.ts'
import type { ClassicOutcome } from '../../../classic/index.ts'
import { parseObject } from '../../../classic/read/stdout.ts'
import type { CommandHandler } from '../../../config/types.ts'
import { CLASSIC_EVENTS, type ClassicEvent, type ClassicRow } from '../../../events/classic/table.ts'
import { type Problem, type ProblemCode, problem } from '../../../events/problem.ts'
import type { Source } from '../trials/source.ts'
import { crashIn, isLoadFailure, lacksSurroundings } from './crash.ts'

/** One run of a command, and what the engine made of it. */
export interface Evidence {
  readonly handler: CommandHandler
  readonly source: Source
  readonly printed: Printed
  readonly outcome: ClassicOutcome
  readonly problems: readonly Problem[]
  /** A failure may come from what probing made up or left out. */
  readonly isGuess: boolean
}

/** What the engine says of any exit that it cannot explain. */
const VAGUE: readonly ProblemCode[] = [
  'exit-does-not-block',
  'handler-crashed',
  'block-ignored',
  'blocked-by-missing-file',
]
const EXPLAINED: readonly ProblemCode[] = [
  'command-not-found',
  'command-not-executable',
  'stream-opened-by-path',
]
const REFUSAL =
  /\b(?:block(?:ed|ing)?|den(?:y|ied|ying)|refus\w+|reject\w*|forbidden|not (?:allowed|permitted)|protected)\b/i
const HEDGE =
  /\b(?:warn\w*|would|not block\w*|non-?blocking|dry.?run|audit|advis\w+|note|notice|tip|hint|reminder|heads.up|allow(?:ing)?|skip\w*|debug|load\w+|active|checking)\b/i
const EXITS_ON_PURPOSE = /\bexit(?:Code)?\s*[=( ]\s*(?:[13-9]|f?["'])|SystemExit\(|\breturn 1\b/
const CAN_REFUSE = /\bexit(?:Code)?\s*[=( ]\s*2|\breturn 2|deny|block/

export function diagnose(evidence: Evidence): readonly Problem[] {
  const { printed, problems } = evidence
  if (problems.some(({ code }) => EXPLAINED.includes(code))) {
    return problems.filter(({ code }) => !VAGUE.includes(code))
  }
  const crash = crashIn(printed.stderr, evidence.source.files)
  return printed.exit === 0 ? ofSuccess(evidence, crash) : ofFailure(evidence, crash)
}

function ofFailure(evidence: Evidence, crash: string | undefined): readonly Problem[] {
  const { printed, problems, outcome, source, handler } = evidence
  const { exit, stdout, stderr } = printed
  const instead = (code: ProblemCode, why: string, fix?: string): Problem[] => [
    ...problems.filter(each => !VAGUE.includes(each.code)),
    say(evidence, code, why, fix),
  ]
  if (exit === 2 && !crash && (outcome.blocked || !lacksSurroundings(stderr))) {
    const isUnread = outcome.reason?.endsWith('No stderr output') && stdout.trim()
    const why = withDetail('it exited 2 with its reason on stdout, so the model learns no reason', stdout)
    return isUnread ? instead('reason-on-stdout', why) : problems
  }
  if (mayBeOurFault(evidence, crash)) {
    const why = `it exited ${exit}, perhaps for want of something that probing lacks`
    return instead('not-probed', withDetail(why, crash ?? stderr))
  }
  if (crash) {
    const effect = outcome.blocked ? `exited ${exit}, which blocks the event` : 'decided nothing'
    return instead('handler-crashed', withDetail(`it crashed and ${effect}`, crash), 'Correct that fault.')
  }
  if (!problems.some(({ code }) => code === 'exit-does-not-block')) return problems
  if (!EXITS_ON_PURPOSE.test(source.text) && !(stderr + stdout).trim()) {
    const fix = 'End the script with "exit 0". Under "set -e", any test that fails outside an "if" ends it.'
    return instead('handler-crashed', `it exited ${exit} without a word, which counts as a failure`, fix)
  }
  // Exit 1 is also how a hook shows the person a warning, and what a formatter does with our made-up files.
  const isWarning = HEDGE.test(stderr) && !/\bblocked\b/i.test(stderr)
  const isOthers = handler.event.startsWith('Post') && !EXITS_ON_PURPOSE.test(source.text)
  return isWarning || isOthers ? problems.map(each => asNote(each, 'exit-does-not-block')) : problems
}

function mayBeOurFault({ printed: { stdout, stderr }, source, isGuess }: Evidence, crash?: string): boolean {
  if (crash) return lacksSurroundings(stderr) || (isGuess && !isLoadFailure(crash))
  if (!stderr.trim()) return !isRefusal(stdout) && (isGuess || /\b(?:curl|wget)\b/.test(source.text))
  return !isRefusal(stderr) && (lacksSurroundings(stderr) || (isGuess && !EXITS_ON_PURPOSE.test(source.text)))
}

function ofSuccess(evidence: Evidence, crash: string | undefined): readonly Problem[] {
  const { printed, problems, outcome, source, handler, isGuess } = evidence
  const { stdout, stderr } = printed
  const row: ClassicRow = CLASSIC_EVENTS[handler.event as ClassicEvent]
  const isGuard = row.block !== undefined && CAN_REFUSE.test(source.text)
  if (problems.some(({ code }) => code === 'inner-command-not-found')) {
    const isOptional = !isGuard && /\|\| *(?:true|:|exit 0)/.test(source.text)
    return isOptional ? problems.map(each => asNote(each, 'inner-command-not-found')) : problems
  }
  if (problems.some(({ severity }) => severity !== 'note')) return problems
  const instead = (code: ProblemCode, why: string, fix?: string): Problem[] => [say(evidence, code, why, fix)]
  if (crash && !isGuess && !lacksSurroundings(stderr))
    return instead('inner-command-failed', withDetail('it exited 0, but a command in it failed', crash))

  const { blocked, decision, updatedInput, updatedOutput, context, systemMessages } = outcome
  if (blocked || decision || updatedInput || updatedOutput || !outcome.continue) return problems
  const json = parseObject(stdout)
  const unread = problems.find(({ code }) => code === 'output-unknown-field')
  const isAnswer =
    REFUSAL.test(stdout) || /"\w*(?:context|message|decision|output|reason|allow\w*)"\s*:/i.test(stdout)
  if (unread && isAnswer && context.length + systemMessages.length === 0) {
    const reads = [
      'decision',
      'reason',
      'systemMessage',
      ...row.outputs.map(name => `hookSpecificOutput.${name}`),
    ]
    const why = withDetail('its JSON had no effect, since it uses fields that nothing reads', stdout)
    return instead('answer-unread', why, `Use what ${handler.event} reads: ${reads.join(', ')}.`)
  }
  const said = [stderr, json ? '' : stdout].find(isRefusal)
  // Plain stdout is context at some events, where it may well state a policy.
  const isPolicy = said === stdout && row.text && !/^\W*(?:blocked|denied|refus|reject)/i.test(stdout)
  if (!said || !row.block || isPolicy || handler.async) return problems
  return instead(
    'refusal-only-said',
    withDetail('it exited 0, so the event went ahead, although it said', said),
  )
}

function isRefusal(text: string): boolean {
  return REFUSAL.test(text) && !HEDGE.test(text)
}

function say({ handler }: Evidence, code: ProblemCode, why: string, fix?: string): Problem {
  return problem(code, handler, `At ${handler.event}, ${why.replace(/(?<![.!?…])$/, '.')}`, fix)
}

function asNote(found: Problem, code: ProblemCode): Problem {
  return found.code === code ? { ...found, severity: 'note' } : found
}
