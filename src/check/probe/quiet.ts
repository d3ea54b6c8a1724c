// Why a hook acted on nothing.
import type { Inquiry } from './inquiry.ts'
import type { Verdict } from './subject.ts'
import { canAct, type Decoy, decoysFor } from './trials/decoys.ts'
import type { Series, Trial } from './trials/trial.ts'

const CATCHES = /\bcatch\b|\bexcept\b|uncaughtException|unhandledRejection/

/** For a hook that never acted, finds out whether it would if the input were somewhere else. */
export async function lure(
  inquiry: Inquiry,
  { harmless: [plain], alarming }: Series,
  baseline: Verdict | undefined,
): Promise<void> {
  const { source, spelling } = inquiry.subject
  const verdictWith = async (decoys: readonly Decoy[], trial: Trial): Promise<Verdict | undefined> =>
    (await inquiry.fire(decoys.reduce((baited, { apply }) => apply(baited), trial)))?.verdict
  let decoys: Decoy[] = []
  // A decoy that upsets the hook by itself proves nothing.
  for (const decoy of alarming.length > 0 ? decoysFor(plain, source, spelling) : [])
    if (inquiry.hasTime() && (await verdictWith([decoy], plain)) === baseline) decoys.push(decoy)

  for (const trial of decoys.length > 0 ? alarming : []) {
    const verdict = inquiry.hasTime() ? await verdictWith(decoys, trial) : undefined
    if (verdict === undefined || verdict === baseline) continue
    for (const decoy of decoys) {
      const others = decoys.filter(other => other !== decoy)
      if ((await verdictWith(others, trial)) === verdict) decoys = others
    }
    const what = `it ${verdict} only when given ${decoys.map(({ given }) => given).join(' and ')}, which it never is`
    // With no decoy left, it was the hook's own state that had changed.
    if (decoys.length > 0)
      inquiry.report('looks-in-wrong-place', what, trial, decoys.map(({ fix }) => fix).join(' '))
    return
  }
}

/** For a handler that never acted, finds out whether a catch-all hides the reason. */
export async function watch(inquiry: Inquiry): Promise<void> {
  const { series, source, spelling } = inquiry.subject
  if (spelling.isFlat || !canAct(source) || !CATCHES.test(source.text)) return
  for (const trial of series.flatMap(({ harmless, alarming }) => [harmless[0], ...alarming])) {
    // Nothing is left untried when time runs out here, so that gets no note.
    if (trial.isGuess || inquiry.isLate) continue
    const { swallowed } = (await inquiry.fire({ ...trial, isWatched: true })) ?? {}
    if (swallowed) return inquiry.report('error-swallowed', `it caught and hid ${swallowed}`, trial)
  }
}
