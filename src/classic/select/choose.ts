import type { Handler, HandlerSource } from '../../config/types.ts'
import type { Account } from '../account.ts'
import { type Finding, quoted } from '../finding.ts'
import type { Firing } from '../scene.ts'
import { HIT, type Match } from './match.ts'
import { isMatchAll } from './matcher.ts'
import type { Matching } from './roster.ts'

/** A handler that is to run. */
export interface Chosen {
  readonly handler: Handler
  /** Its matcher or rule could not be tested. */
  readonly isUnsure: boolean
  readonly findings: readonly Finding[]
}

/** For each handler on the event, in order: that it is to run, or the account of why not. */
export async function choose(
  matching: Matching,
  firing: Firing,
  testRule: (rule: string, source: HandlerSource) => Promise<Match>,
): Promise<(Chosen | Account)[]> {
  const choices: (Chosen | Account)[] = []
  for (const { handler, whyOff, agentId, match: byMatcher } of matching.all) {
    if (whyOff) choices.push({ handler, outcome: 'skipped', why: whyOff, findings: [] })
    else if (agentId !== undefined && agentId !== firing.stdin.agent_id) {
      choices.push({
        handler,
        outcome: 'unmatched',
        why: "it hears only its own subagent's events",
        findings: [],
      })
    } else {
      const byRule =
        byMatcher.kind !== 'miss' && handler.if ? await testRule(handler.if, handler.source) : HIT
      choices.push(decide(handler, [atMatcher(byMatcher, handler), byRule], firing))
    }
  }
  return dropDuplicates(choices)
}

export function isChosen(choice: Chosen | Account): choice is Chosen {
  return 'isUnsure' in choice
}

function atMatcher(match: Match, { matcherAt }: Handler): Match {
  return match.kind !== 'hit' && match.finding
    ? { ...match, finding: { ...match.finding, at: matcherAt } }
    : match
}

function decide(handler: Handler, matches: readonly Match[], firing: Firing): Chosen | Account {
  const findings: Finding[] = []
  for (const match of matches) {
    if (match.kind === 'unsure') findings.push(match.finding)
    if (match.kind !== 'miss') continue
    return { handler, outcome: 'unmatched', why: match.why, findings: match.finding ? [match.finding] : [] }
  }
  return {
    handler,
    isUnsure: findings.length > 0,
    findings: [...findings, ...ignoredFields(handler, firing)],
  }
}

function* ignoredFields({ matcher, matcherAt, once, source }: Handler, { row }: Firing): Generator<Finding> {
  if (!row.matcher && !isMatchAll(matcher) && matcher !== '.*') {
    yield {
      code: 'matcher-ignored',
      why: `matcher ${quoted(matcher)} has nothing to test, so it is ignored`,
      at: matcherAt,
    }
  }
  if (once && source.kind !== 'skill')
    yield { code: 'once-ignored', why: "`once` is ignored outside a skill's frontmatter" }
}

/** Of equal handlers, the last is the one that runs. */
function dropDuplicates(choices: readonly (Chosen | Account)[]): (Chosen | Account)[] {
  const keys = choices.map(choice => (isChosen(choice) ? identity(choice.handler) : undefined))
  const lastByKey = new Map(choices.map((choice, at) => [keys[at], choice]))
  return choices.map((choice, at) => {
    const last = keys[at] === undefined ? choice : (lastByKey.get(keys[at]) ?? choice)
    if (last === choice) return choice
    const why = `it is the same as a later handler in ${last.handler.plugin}, which runs in its place`
    return { handler: choice.handler, outcome: 'skipped', why, findings: [] }
  })
}

/** Equal for handlers that run only once between them. */
function identity(handler: Handler): string | undefined {
  const { kind, root } = handler.source
  const isSettings = kind === 'user' || kind === 'project' || kind === 'local' || kind === 'flag'
  const common = [isSettings ? 'settings' : kind, root, handler.if || '']
  if (handler.type === 'http')
    return JSON.stringify([...common, handler.url, handler.headers, handler.allowedEnvVars])
  if (handler.type !== 'command') return undefined
  return JSON.stringify([...common, handler.shell ?? 'bash', handler.command, handler.args ?? 'shell form'])
}
