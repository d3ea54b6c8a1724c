import type { Fields } from '../events/data.ts'
import { problem } from '../events/problem.ts'
import type { Answers, Call } from './answers.ts'
import type { ModNotice, SessionFacts } from './facts.ts'

type NoticeInput = { readonly text?: string | undefined } & Fields

export function noticeAnswers(facts: SessionFacts): Answers {
  const show =
    (kind: ModNotice['kind']) =>
    ({ text, ...details }: NoticeInput, { origin: { plugin } }: Call): void => {
      if (facts.onNotice) {
        facts.onNotice({ kind, plugin, text, details })
      } else {
        const message = `Nobody saw its $.ui.${kind} call.`
        facts.report(problem('notice-unseen', { plugin, file: '', line: 0 }, message))
      }
    }

  return {
    'ui.toast': show('toast'),
    'ui.log': show('log'),
    'ui.status': show('status'),
    'ui.notice': show('notice'),
    'ui.notify'(e, call): Fields {
      show('notify')(e, call)
      return facts.onNotice ? { isSent: true, channel: 'client' } : { isSent: false, reason: 'no-surface' }
    },
  }
}
