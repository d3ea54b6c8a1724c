import { selects } from '../../chain/patterns.ts'
import type { HookInfo } from '../../session/types.ts'
import { hasFailed, hasFired } from './decision.ts'
import type { AuditStep, DecisionLine } from './format.ts'

export interface HookSummary extends HookInfo {
  fired: number
  refused: number
  changed: number
  failed: number
  /** Its own time in all. */
  ms: number
  /** Why it was last passed over, which for a hook that never fired is the best clue. */
  lastMiss?: string
}

/** One row for each hook that was loaded or took part in a decision, the busiest first. */
export function summarize(loaded: readonly HookInfo[], decisions: readonly DecisionLine[]): HookSummary[] {
  /** By place, where a line of minified source may hold several. */
  const rows = new Map<string, HookSummary[]>()

  function rowOf(
    { kind, plugin, event, file, line }: HookInfo,
    covers: (pattern: string) => boolean,
  ): HookSummary {
    const place = JSON.stringify([plugin, file, line])
    const there = rows.get(place) ?? []
    const known = there.find(row => row.event === event) ?? there.find(row => covers(row.event))
    if (known) return known
    const row = { kind, plugin, event, file, line, fired: 0, refused: 0, changed: 0, failed: 0, ms: 0 }
    rows.set(place, [...there, row])
    return row
  }

  for (const hook of loaded) rowOf(hook, () => false)
  for (const step of decisions.flatMap(({ steps }) => steps)) {
    count(
      rowOf(step, pattern => selects(pattern, step.event)),
      step,
    )
  }
  return [...rows.values()].flat().sort((a, b) => b.fired - a.fired)
}

function count(row: HookSummary, step: AuditStep): void {
  if (!hasFired(step)) {
    row.lastMiss = step.why
    return
  }
  row.fired++
  row.ms += step.ms
  if (step.outcome === 'refused') row.refused++
  if (step.outcome === 'changed' || step.outcome === 'answered') row.changed++
  if (hasFailed(step)) row.failed++
}
