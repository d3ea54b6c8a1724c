import type { Problem, ProblemCode } from '../../events/problem.ts'
import type { Subject } from './subject.ts'

/** These say only that a hook failed, which is no news once reading has found why. */
const SYMPTOMS: readonly ProblemCode[] = [
  'answer-unread',
  'command-not-executable',
  'command-not-found',
  'exit-does-not-block',
  'handler-crashed',
  'hook-broke-contract',
  'hook-threw',
  'inner-command-failed',
  'inner-command-not-found',
  'looks-in-wrong-place',
  'not-probed',
  'output-invalid-json',
  'refusal-only-said',
]

/** Warnings from reading that explain a symptom as well as an error does. */
const CAUSES: readonly ProblemCode[] = [
  'bash-under-sh',
  'input-field-unknown',
  'matcher-never-matches',
  'variable-unset',
]

/** Leaves out what reading has said of the same hook, at its own line or in its scripts. */
export function withoutKnown(
  found: readonly Problem[],
  known: readonly Problem[],
  { site, source }: Subject,
): Problem[] {
  const related = known.filter(
    ({ file, line, severity }) =>
      severity !== 'note' && ((file === site.file && line === site.line) || source.files.includes(file)),
  )
  const hasCause = related.some(({ severity, code }) => severity === 'error' || CAUSES.includes(code))
  return found.filter(
    ({ code }) => !related.some(each => each.code === code) && !(hasCause && SYMPTOMS.includes(code)),
  )
}

/** The first of each code at each place, where a note gives way to a fault. */
export function eachOnce(found: readonly Problem[]): Problem[] {
  const kept = new Map<string, Problem>()
  for (const each of found) {
    const key = [each.code, each.plugin, each.file, each.line].join('\n')
    const earlier = kept.get(key)
    if (!earlier || (earlier.severity === 'note' && each.severity !== 'note')) kept.set(key, each)
  }
  return [...kept.values()]
}
