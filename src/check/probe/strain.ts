// Harder forms of an event that a hook got through.
import type { Problem } from '../../events/problem.ts'
import type { Bench } from './bench.ts'
import { FILE_NOT_FOUND, type Inquiry, isFault, type Result } from './inquiry.ts'
import type { Trial } from './trials/trial.ts'
import { awkward, complete, escaped, LARGE_KB, large } from './trials/variations.ts'

export async function vary(inquiry: Inquiry, model: Result): Promise<void> {
  const { trial } = model
  const spaced = await breakage(inquiry, model, trial, inquiry.benches.spaced)
  if (spaced) {
    const what = `it works, but not when the path of the plugin or the project holds a space. ${spaced}`
    return inquiry.report('path-unquoted', what, trial)
  }
  for (const harder of [awkward(trial), model.verdict === 'rewrites' && complete(trial)])
    if (harder) await inquiry.try(harder)
  const quoting = inquiry.problems.some(isFault) ? undefined : escaped(trial)
  const garbled = quoting && (await breakage(inquiry, model, quoting, inquiry.benches.plain))
  if (garbled) {
    const what = `it works, but not when the event holds quotes and line breaks. ${garbled}`
    return inquiry.report('fails-on-escapes', what, trial)
  }
  // A rewrite prints the whole input back, and real commands are never large enough to strain that.
  const grown = inquiry.hasFault() || model.verdict === 'rewrites' ? undefined : large(trial)
  const outgrown = grown && (await breakage(inquiry, model, grown, inquiry.benches.plain))
  if (outgrown)
    inquiry.report(
      'fails-on-large-input',
      `it works, but not on an event of ${LARGE_KB} KB. ${outgrown}`,
      trial,
    )
}

/** What goes wrong with a variation of a trial that went well, as a sentence. */
async function breakage(
  inquiry: Inquiry,
  model: Result,
  variation: Trial,
  bench: Bench,
): Promise<string | undefined> {
  const seen = await inquiry.fire(variation, bench)
  // A formatter may fail on a made-up file, which is only a note, but not on its path alone.
  const isNewlyLost = ({ code, message }: Problem): boolean =>
    bench === inquiry.benches.spaced &&
    FILE_NOT_FOUND.test(message) &&
    !model.problems.some(each => each.code === code)
  const fault = seen?.problems.find(
    each => (isFault(each) && each.code !== 'output-cut') || isNewlyLost(each),
  )
  if (fault) {
    // What earlier events left behind may be to blame, and then the model fails too.
    const isOwn = inquiry.isStuck || !(await inquiry.fire(model.trial))?.problems.some(isFault)
    return isOwn ? fault.message.replace(/^At \w+, /, 'Then ') : undefined
  }
  if (!seen || seen.verdict || !model.verdict || seen.problems.some(({ code }) => code === 'not-probed'))
    return undefined
  // Some hooks act only once, every other time, or on what an earlier event left behind.
  const isLost = (await inquiry.fire(variation, bench))?.verdict === undefined
  const isSteady = isLost && (await inquiry.fire(model.trial))?.verdict === model.verdict
  const staysLost = isSteady && (await inquiry.fire(variation, bench))?.verdict === undefined
  return staysLost ? `Then it no longer ${model.verdict}.` : undefined
}
