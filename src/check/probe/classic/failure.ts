import { withDetail } from '../../../classic/finding.ts'
import type { Problem, ProblemCode } from '../../../events/problem.ts'
import { isLoadFailure, lacksSurroundings } from './crash.ts'
import { type Evidence, isRefusal, regrade, say } from './evidence.ts'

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
const EXITS_ON_PURPOSE = /\bexit(?:Code)?\s*[=( ]\s*(?:[13-9]|f?["'])|SystemExit\(|\breturn 1\b/
const WARNING = /^\W*(?:warn\w*|note|notice|tip|hint|reminder|heads.up|fyi)\b/i

/** Tells a crash from a refusal with the wrong code, and both from what probing itself caused. */
export function diagnoseFailure(evidence: Evidence): readonly Problem[] {
  const { exit, stdout, stderr, crash, problems, outcome, source, handler } = evidence
  const specific = problems.filter(({ code }) => !VAGUE.includes(code))
  const instead = (code: ProblemCode, why: string, fix?: string): Problem[] => [
    ...specific,
    say(evidence, code, why, fix),
  ]

  if (problems.some(({ code }) => EXPLAINED.includes(code))) return specific
  if (exit === 2 && !crash && outcome.blocked) return [...problems, ...lostReason(evidence)]
  const isDeliberate = EXITS_ON_PURPOSE.test(source.text)
  // With "onFailure": "block", any code is a way to refuse.
  if (isDeliberate && !crash && outcome.blocked && handler.onFailure === 'block') return specific
  if (mayBeOurFault(evidence)) {
    const why = `it exited ${exit}, perhaps for want of something that probing lacks`
    return instead('not-probed', withDetail(why, crash ?? stderr))
  }
  if (crash) {
    const effect = outcome.blocked ? `exited ${exit}, which counts as a block` : 'decided nothing'
    return instead('handler-crashed', withDetail(`it crashed and ${effect}`, crash), 'Correct that fault.')
  }
  if (!problems.some(({ code }) => code === 'exit-does-not-block')) return problems

  if (!isDeliberate && !(stderr + stdout).trim()) {
    const fix = 'End the script with "exit 0". Under "set -e", any test that fails outside an "if" ends it.'
    return instead('handler-crashed', `it exited ${exit} without a word, which counts as a failure`, fix)
  }
  // Exit 1 is also how a hook shows the person a warning, and what a formatter does with a made-up file.
  const isWarning = WARNING.test(stderr) && !isRefusal(stderr.replace(WARNING, ''))
  const isFormatters = !isDeliberate && handler.event.startsWith('Post')
  return isWarning || isFormatters ? regrade(evidence, 'exit-does-not-block', 'note') : problems
}

function* lostReason(evidence: Evidence): Generator<Problem> {
  const { stdout, outcome, handler } = evidence
  if (!outcome.reason?.endsWith('No stderr output')) return
  const why = 'it exited 2 with nothing on stderr, so the model learns no reason'
  if (stdout.trim()) yield say(evidence, 'reason-on-stdout', withDetail(`${why}. On stdout it said`, stdout))
  else if (/2> ?\/dev\/null\s*$/.test(handler.command)) yield say(evidence, 'reason-discarded', why)
}

function mayBeOurFault({ stdout, stderr, crash, source, isGuess }: Evidence): boolean {
  if (crash) return lacksSurroundings(stderr) || (isGuess && !isLoadFailure(crash))
  if (!stderr.trim()) return !isRefusal(stdout) && (isGuess || /\b(?:curl|wget)\b/.test(source.text))
  return !isRefusal(stderr) && (lacksSurroundings(stderr) || (isGuess && !EXITS_ON_PURPOSE.test(source.text)))
}
