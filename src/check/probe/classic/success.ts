import { existsSync } from 'node:fs'
import { withDetail } from '../../../classic/finding.ts'
import { parseObject } from '../../../classic/read/stdout.ts'
import { CLASSIC_EVENTS, type ClassicEvent, type ClassicRow } from '../../../events/classic/table.ts'
import type { Fields } from '../../../events/data.ts'
import type { Problem } from '../../../events/problem.ts'
import { lacksSurroundings } from './crash.ts'
import { type Evidence, isRefusal, regrade, say, startsAsRefusal } from './evidence.ts'
import { announcesBlock } from './lost.ts'

const CAN_REFUSE = /\bexit(?:Code)?\s*[=( ]\s*2|\breturn 2|deny|block/
const ANSWER_FIELD = /(?:context|message|decision|output|reason|allow\w*)$/i
const WRAPPED_ANSWER = /^\s*["[\p{Cc}].*(?:hookSpecificOutput|decision)\\?"/su
const ADDRESSES_THE_MODEL = /\b(?:please|remember|reminder|you|make sure|don't forget|claude[:,])/i

/** Finds the exits with 0 behind which a command failed, or an answer went unheard. */
export function diagnoseSuccess(evidence: Evidence): readonly Problem[] {
  const { stdout, stderr, crash, problems, outcome, source, handler, isGuess } = evidence
  const row: ClassicRow = CLASSIC_EVENTS[handler.event as ClassicEvent]
  if (problems.some(({ code }) => code === 'inner-command-not-found')) {
    const isGuard = row.block !== undefined && CAN_REFUSE.test(source.text)
    const isOptional = !isGuard && /\|\| *(?:true|:|exit 0)/.test(source.text)
    return isOptional ? regrade(evidence, 'inner-command-not-found', 'note') : problems
  }
  if (problems.some(({ severity }) => severity !== 'note')) return problems
  // Hooks have no terminal. A bell can do without one, but a question cannot.
  const isBell = stderr.includes('/dev/tty') && !/<\s*\/dev\/tty/.test(source.text)
  if (crash && !isGuess && !isBell && !lacksSurroundings(stderr))
    return [
      say(evidence, 'inner-command-failed', withDetail('it exited 0, but a command in it failed', crash)),
    ]
  if (outcome.worktreePath && !existsSync(outcome.worktreePath))
    return [
      say(
        evidence,
        'worktree-path-missing',
        withDetail('its last line names no folder', stdout.trim().split('\n').at(-1) ?? ''),
      ),
    ]

  const json = parseObject(stdout)
  const isLostReason = json?.continue === false && json.reason && !json.stopReason && !json.decision
  if (isLostReason && !outcome.continue) {
    const why = '`continue: false` ends the turn, and nobody is shown its `reason`'
    const fix =
      'To refuse, write "decision": "block" in its place. To end the turn, put the text in "stopReason".'
    return [say(evidence, 'answer-unread', why, fix)]
  }
  const { blocked, decision, updatedInput, updatedOutput } = outcome
  if (blocked || decision || updatedInput || updatedOutput || !outcome.continue || handler.async)
    return problems
  if (row.block && announcesBlock(stderr, source)) {
    const why = withDetail(
      'it came to an exit 2 and yet exited 0, so the event went ahead. It had said',
      stderr,
    )
    const fix =
      'Pass the code on. A wrapper, a later command, a trap on EXIT, a subshell or a "try" can replace it.'
    return [say(evidence, 'exit-swallowed', why, fix)]
  }
  if (!json && WRAPPED_ANSWER.test(stdout)) {
    const why = withDetail('its answer is no bare JSON object, so it was not read', stdout)
    return [
      say(evidence, 'output-not-json', why, 'Encode the object once, with no list around it and no colour.'),
    ]
  }
  const unheard = (json && unreadJson(evidence, json, row)) ?? unreadWords(evidence, json ? '' : stdout, row)
  if (unheard) return [unheard]
  const isAdvice = /^(?:Pre|Post)ToolUse$/.test(handler.event) && ADDRESSES_THE_MODEL.test(stdout)
  return isAdvice ? regrade(evidence, 'output-text-dropped', 'warning') : problems
}

function unreadJson(evidence: Evidence, json: Fields, row: ClassicRow): Problem | undefined {
  const { stdout, problems, outcome, handler } = evidence
  if (outcome.context.length + outcome.systemMessages.length > 0 || 'hook_event_name' in json)
    return undefined
  const hasUnknown = problems.some(({ code }) => code === 'output-unknown-field')
  const isMisnamed =
    hasUnknown && (isRefusal(stdout) || Object.keys(json).some(key => ANSWER_FIELD.test(key)))
  const isUndecided = !!json.reason && json.decision === undefined
  if (!isMisnamed && !isUndecided) return undefined
  const reads = ['decision', 'systemMessage', ...row.outputs.map(name => `hookSpecificOutput.${name}`)]
  const why = withDetail('its JSON holds no field that has an effect', stdout)
  return say(evidence, 'answer-unread', why, `Use what ${handler.event} acts on: ${reads.join(', ')}.`)
}

function unreadWords(evidence: Evidence, text: string, row: ClassicRow): Problem | undefined {
  // Plain stdout is context at some events, where it may well state a policy.
  const isSaid = row.text ? startsAsRefusal(text) : isRefusal(text)
  const said = isSaid ? text : isRefusal(evidence.stderr) && evidence.stderr
  if (!said || !row.block) return undefined
  return say(
    evidence,
    'refusal-only-said',
    withDetail('it exited 0, so the event went ahead, although it said', said),
  )
}
