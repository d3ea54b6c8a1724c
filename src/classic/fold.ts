import { isDeepStrictEqual } from 'node:util'
import type { Account } from './account.ts'
import type { Finding } from './finding.ts'
import { type ClassicOutcome, isStronger, mergeOutcomes, NO_OUTCOME } from './outcome.ts'

/** The fields of which only one handler's value can count, with their names in a handler's output. */
const SINGLE_VALUES = [
  ['updatedInput', 'updatedInput'],
  ['updatedOutput', 'updatedToolOutput'],
  ['displayContent', 'displayContent'],
  ['worktreePath', 'worktree'],
] as const

/** Folds the handlers' shares in configuration order. */
export function fold(accounts: readonly Account[]): ClassicOutcome {
  return accounts.reduce((outcome, { share = NO_OUTCOME }) => mergeOutcomes(outcome, share), NO_OUTCOME)
}

/** Adds to an account where the handler did not get its way. */
export function withLosses(account: Account, outcome: ClassicOutcome, all: readonly Account[]): Account {
  const { share } = account
  if (!share || share === outcome) return account
  const findings: Finding[] = [...account.findings]
  for (const [field, name] of SINGLE_VALUES) {
    if (field === 'updatedInput' && outcome.blocked) continue
    if ((share[field] ?? null) === null || isDeepStrictEqual(share[field], outcome[field])) continue
    const winner = all.find(other => outcome[field] !== null && other.share?.[field] === outcome[field])
    const why = winner
      ? `its ${name} lost to that of ${whose(winner)}`
      : `its ${name} was dropped, because it came with an allow after an ask`
    findings.push({ code: 'rewrite-lost', why })
  }
  const isOverruled = share.decision !== null && isStronger(outcome.decision, share.decision)
  const stronger = isOverruled && all.find(other => other.share?.decision === outcome.decision)
  const why = stronger
    ? `${account.why}; the ${outcome.decision} of ${whose(stronger)} is stronger`
    : account.why
  return { ...account, why, findings }
}

function whose({ handler: { plugin, line } }: Account): string {
  return line ? `${plugin}, line ${line}` : `another handler in ${plugin}`
}
