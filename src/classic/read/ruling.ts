import type { ClassicEvent } from '../../events/classic/table.ts'
import { withDetail } from '../finding.ts'
import type { Ruling } from '../handlers/reply.ts'
import { isStop, type Scene } from '../scene.ts'
import { block, stop } from './effects.ts'
import { blockIgnored } from './json.ts'
import { RAN, type Reading } from './reading.ts'

const ALWAYS_ENDS_TURN: readonly ClassicEvent[] = ['UserPromptSubmit', 'UserPromptExpansion']
const ENDS_TURN_BY_DEFAULT: readonly ClassicEvent[] = ['PreToolUse', 'PostToolUse']

/** What a model's `{ ok, reason }` means. An `ok` grants nothing. */
export function readRuling({ ok, reason, impossible }: Ruling, scene: Scene): Reading {
  const { event, row, handler } = scene
  if (ok) return { share: RAN, findings: [] }
  if (!row.block || event === 'PermissionRequest')
    return { share: RAN, findings: [blockIgnored("the model's refusal", scene)] }
  if (impossible && isStop(event)) {
    const why = withDetail(
      'the model found the condition impossible to meet, so the turn may end',
      reason ?? '',
    )
    return { share: RAN, findings: [{ code: 'condition-impossible', why }] }
  }
  const blocked = block(scene, RAN, reason)
  const goesOn = handler.type === 'agent' || (handler.type === 'prompt' && handler.continueOnBlock)
  const endsTurn = ALWAYS_ENDS_TURN.includes(event) || (ENDS_TURN_BY_DEFAULT.includes(event) && !goesOn)
  return { share: endsTurn ? stop(blocked, blocked.reason) : blocked, findings: [] }
}
