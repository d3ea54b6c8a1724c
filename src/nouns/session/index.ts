import { redact } from '../../system/redact.ts'
import type { Answers } from '../answers.ts'
import type { Variables } from '../env.ts'
import type { SessionFacts } from '../facts.ts'
import type { LauncherFor } from '../process/launcher.ts'
import { describeMachine, platformName } from './machine.ts'
import { readMessages } from './messages.ts'
import { describeRepo } from './repo.ts'

/** The release whose contract hookchain follows. Mods compare it to find out what they may call. */
const CONTRACT = '2.1.358'
const MAX_REDACT_LENGTH = 100_000

export function sessionAnswers(facts: SessionFacts, launcherFor: LauncherFor, variables: Variables): Answers {
  return {
    'session.id': () => facts.id,
    'session.cwd': () => facts.cwd,
    'session.root': () => facts.root,
    'session.turns': () => facts.turns,
    'session.messages': e => readMessages(e, facts),
    'session.repo': (_e, call) => describeRepo(launcherFor(call), call.signal),
    'session.machine': (_e, { origin }) => describeMachine(variables.seenBy(origin)),
    'session.version': () => ({ version: `${CONTRACT}+hookchain`, base: CONTRACT }),

    'session.info': () => ({
      transcriptPath: facts.transcriptPath,
      ...(facts.promptId !== undefined && { promptId: facts.promptId }),
      platform: platformName(),
      isHosted: false,
      isWorkspaceRemote: false,
    }),

    'session.model'(): string {
      if (facts.modelName !== undefined) return facts.modelName
      throw new Error('$.session.model needs the name of the model. Pass `modelName` to startSession.')
    },

    'session.redact'({ text }): string {
      if (text.length <= MAX_REDACT_LENGTH) return redact(text)
      throw new Error(
        `$.session.redact takes ${MAX_REDACT_LENGTH} characters at most, but got ${text.length}.`,
      )
    },
  }
}
