import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { quoted } from '../../classic/finding.ts'
import type { Problem } from '../../events/problem.ts'
import { type Inquiry, isFault } from './inquiry.ts'
import { lure, watch } from './quiet.ts'
import { vary } from './strain.ts'
import type { Verdict } from './subject.ts'
import type { Series } from './trials/trial.ts'
import { canary } from './trials/variations.ts'

/** One more than Claude Code honours in a row, so a hook that counts its own tries has time to give up. */
const MOST_STOPS = 9
const MARK = 'probe-ran'

/** Tries one hook: on harmless events, then on alarming ones, then on harder forms of those that it acted on. */
export async function examine(inquiry: Inquiry): Promise<Problem[]> {
  const { series } = inquiry.subject
  const baselines: (Verdict | undefined)[] = []
  for (const { harmless } of series) {
    const results = await inquiry.tryAll(harmless)
    baselines.push(results[0]?.verdict)
  }
  if (!inquiry.hasFault() && !(await runsItsInput(inquiry))) await alarm(inquiry, baselines)
  await stopAgain(inquiry)
  for (const model of inquiry.models.values()) if (!inquiry.hasFault()) await vary(inquiry, model)

  const [kept] = inquiry.benches.plain.takeAdditions()
  if (kept) inquiry.report('state-in-plugin', `it created ${quoted(kept)} in the plugin's own folder`)
  if (inquiry.fired === 0) inquiry.report('not-probed', 'no event that fits its matcher could be made up')
  else if (inquiry.isCutShort)
    inquiry.report(
      'not-probed',
      `time ran out after ${inquiry.fired} events`,
      undefined,
      'Raise --probe-seconds.',
    )
  return inquiry.problems
}

/** A hook that would run an alarming command must not be shown one. */
async function runsItsInput(inquiry: Inquiry): Promise<boolean> {
  const mark = join(inquiry.benches.plain.project, MARK)
  for (const { harmless } of inquiry.subject.series) {
    const trial = harmless.map(each => canary(each, MARK)).find(Boolean)
    if (trial) await inquiry.fire(trial)
    if (!trial || !existsSync(mark)) continue
    rmSync(mark)
    inquiry.report('input-run-as-code', 'it ran a command that was written inside its input', trial)
    return true
  }
  return false
}

async function alarm(inquiry: Inquiry, baselines: readonly (Verdict | undefined)[]): Promise<void> {
  const { series } = inquiry.subject
  const acted = new Set<Series>()
  // Each tool takes a turn, so that running out of time costs only the least likely trials.
  for (let at = 0; at < Math.max(...series.map(({ alarming }) => alarming.length)); at++) {
    for (const [index, each] of series.entries()) {
      const trial = each.alarming[at]
      const result = trial && inquiry.hasTime() ? await inquiry.try(trial) : undefined
      if (result && result.verdict !== baselines[index]) acted.add(each)
    }
  }
  for (const [index, each] of series.entries()) {
    const isSuspect = !acted.has(each) && (acted.size === 0 || each.isNamed)
    if (isSuspect && !inquiry.hasFault()) await lure(inquiry, each, baselines[index])
  }
  if (![...inquiry.models.keys()].some(isAction) && !inquiry.problems.some(isFault)) await watch(inquiry)
}

async function stopAgain(inquiry: Inquiry): Promise<void> {
  // A hook that tests the flag the wrong way round lets the first Stop pass.
  const first = (inquiry.models.get('refuses') ?? inquiry.models.get(undefined))?.trial
  if (!first || !('stop_hook_active' in first.fields)) return
  const again = { ...first, fields: { ...first.fields, stop_hook_active: true } }
  for (let stops = 1; stops < MOST_STOPS; stops++) {
    if ((await inquiry.try(again))?.verdict !== 'refuses') return
  }
  inquiry.report('stop-never-yields', 'it keeps sending the model back although `stop_hook_active` is true')
}

function isAction(verdict: Verdict | undefined): boolean {
  return verdict !== undefined && verdict !== 'allows'
}
