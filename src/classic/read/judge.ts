import { differences } from '../../events/changes.ts'
import type { Fields } from '../../events/data.ts'
import type { Change, StepOutcome } from '../../events/record.ts'
import type { Account } from '../account.ts'
import { withDetail } from '../finding.ts'
import type { Reply } from '../handlers/reply.ts'
import type { ClassicOutcome } from '../outcome.ts'
import type { Scene } from '../scene.ts'
import { PLAIN_FIELDS } from './effects.ts'
import { fitForModel } from './overflow.ts'
import { readPrinted } from './printed.ts'
import { labelOf, type Reading, readFailure } from './reading.ts'
import { readRuling } from './ruling.ts'

const DECISION_WORDS = {
  allow: 'it allowed',
  ask: 'it wants a person asked',
  defer: 'it deferred the call',
  deny: 'it denied',
}

/** From what a handler did to what that means, and why. */
export function judge(reply: Reply, scene: Scene, dataDir: string): Account {
  const { share, findings, failed } = fitForModel(read(reply, scene), dataDir)
  const account = { handler: scene.handler, share, findings, changes: changesOf(share, scene.stdin) }
  if (!failed) return { ...account, ...describe(share, reply, scene, findings.length > 0) }
  const consequence = scene.failsClosed
    ? '; it fails closed, so this blocks'
    : '; a failure blocks this event'
  return { ...account, outcome: failed.how, why: failed.finding.why + (share.blocked ? consequence : '') }
}

function read(reply: Reply, scene: Scene): Reading {
  if (reply.kind === 'printed') return readPrinted(reply, scene)
  return reply.kind === 'ruling' ? readRuling(reply, scene) : readFailure(reply, scene)
}

function describe(
  share: ClassicOutcome,
  reply: Reply,
  scene: Scene,
  hasFindings: boolean,
): { outcome: StepOutcome; why: string } {
  const { blocked, decision } = share
  // The step already says which handler this is.
  const reason = share.reason?.replace(`[${labelOf(scene)}]: `, '') ?? null
  const verb = decision ? DECISION_WORDS[decision] : 'it blocked'
  const means = reply.kind === 'printed' && reply.exit === 2 ? ' with exit 2' : ''
  const effects = effectsOf(share)
  const clauses = [
    effects.length > 0 && `it ${effects.join(' and ')}`,
    (blocked || decision) && withDetail(`${verb}${means}`, reason),
    !share.continue &&
      withDetail('it ended the turn', share.stopReason === share.reason ? null : share.stopReason),
    share.systemMessages.length > 0 && withDetail('it told the person', share.systemMessages.join(' ')),
  ]
  const quiet = reply.kind === 'ruling' ? 'the model found nothing wrong' : 'it succeeded and decided nothing'
  const why = clauses.filter(Boolean).join('; ') || (hasFindings ? '' : quiet)
  if (blocked || !share.continue) return { outcome: 'refused', why }
  if (decision || share.action || share.worktreePath) return { outcome: 'answered', why }
  return { outcome: effects.length > 0 ? 'changed' : 'passed', why }
}

function effectsOf(share: ClassicOutcome): string[] {
  const effects = [
    share.updatedInput !== null && 'rewrote the input',
    share.updatedOutput !== null && 'replaced the output',
    share.context.length > 0 && 'added context',
    share.instructions !== undefined && 'added instructions',
    share.worktreePath !== null && 'gave a worktree',
    ...PLAIN_FIELDS.map(name => share[name] !== undefined && `set ${name}`),
  ]
  return effects.filter(effect => effect !== false)
}

function changesOf({ updatedInput, updatedOutput }: ClassicOutcome, stdin: Fields): Change[] {
  return [
    ...(updatedInput === null ? [] : differences('input', stdin.tool_input, updatedInput)),
    ...(updatedOutput === null ? [] : differences('result', stdin.tool_response, updatedOutput)),
  ]
}
