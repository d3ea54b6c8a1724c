import type { CompactOutcome } from '../../session/outcomes.ts'
import type { Compaction, Session } from '../../session/types.ts'

/** A compaction that the hooks let start. pi writes the summary, and tells of it in another event. */
export interface HeldCompaction {
  finish(summary: string): Promise<CompactOutcome>
  cancel(): void
}

/** Resolves to the hooks' reason to skip the compaction, or to its second half. */
export function beginCompaction(session: Session, compaction: Compaction): Promise<string | HeldCompaction> {
  return new Promise((deliver, reject) => {
    const summarize = (): Promise<string> =>
      new Promise((resolve, fail) => {
        deliver({
          finish(summary) {
            resolve(summary)
            return outcome
          },
          cancel: () => fail(new Error('pi did not compact.')),
        })
      })
    const outcome = session.compact(compaction, summarize)
    outcome.then(({ skip }) => skip !== undefined && deliver(skip), reject)
  })
}
