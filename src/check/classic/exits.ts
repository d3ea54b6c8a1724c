// Refusals that do not refuse.
import { blockIgnored } from '../../classic/read/json.ts'
import { isStop } from '../../classic/scene.ts'
import type { Handler } from '../../config/types.ts'
import type { ClassicEvent } from '../../events/classic/table.ts'
import { type Findings, found } from '../finding.ts'
import type { Exit } from '../scripts/script.ts'
import { refusalsIn, rowOf, type Subject, specificOf } from './subject.ts'

/** What a message says when it forbids something. */
const FORBIDS =
  /\b(?:block(?:ed|ing)|den(?:ied|ying)|refus(?:ed|ing)|reject(?:ed|ing)|not (?:allowed|permitted)|forbidden|prohibited|disallowed|protected|must not)\b/i
/** What a message or a test says when the script itself cannot work, or only warns. */
const EXCUSES =
  /non-?blocking|not block|warning|not (?:found|installed|set|available)|missing|usage|unknown (?:event|option|argument|mode)|invalid (?:json|input)|no input|failed to|could ?n.t|could not|unable|command -v|\bwhich |-[zfdx] |^cd /i
const BEFORE_THE_ACT = ['PreToolUse', 'UserPromptSubmit', 'PermissionRequest']

export function* checkExits(subject: Subject): Findings {
  const { fate, script, handler } = subject
  const blocks = script.exits.filter(({ code }) => code === 2)
  if (fate === 'dropped' && blocks.some(isDeliberate) && exitBlocks(handler) && !isBackground(handler)) {
    const message =
      'The script exits 2 to block, but the rest of the command replaces that exit code, so nothing is blocked.'
    yield found('exit-swallowed', handler, message)
  }
  if (fate !== 'passed') return
  yield* wrongCodes(subject)
  yield* misplacedGuard(subject)
  yield* endlessStop(subject)
  for (const { at, prints, mayPrintMore } of exitBlocks(handler) && !isBackground(handler) ? blocks : []) {
    const isPlain =
      prints.length > 0 &&
      prints.every(
        ({ stream, text }) =>
          stream === 'stdout' && !/[{}]\s*$|json/i.test(text.replace(/\$?\{\w[^{}:]*\}/g, '')),
      )
    if (isPlain && !mayPrintMore) {
      yield found(
        'reason-on-stdout',
        at,
        'The reason goes to stdout, but exit 2 passes on only stderr, so nobody learns why.',
      )
    }
  }
}

function exitBlocks(handler: Handler): boolean {
  return !!rowOf(handler).block && handler.event !== 'PermissionRequest'
}

function isBackground(handler: Handler): boolean {
  return handler.type === 'command' && !!(handler.async || handler.asyncRewake)
}

function saidBy({ prints }: Exit): string {
  return prints.map(({ text }) => text).join(' ')
}

/** It judges the event, and does not merely give up. */
function isDeliberate(exit: Exit): boolean {
  const isExcused = EXCUSES.test(saidBy(exit)) || EXCUSES.test(exit.condition)
  return (
    !exit.isAfterError &&
    (!isExcused || (FORBIDS.test(saidBy(exit)) && !/non-?blocking|not block/i.test(saidBy(exit))))
  )
}

function* wrongCodes({ script, handler, company }: Subject): Findings {
  const { failuresBlock } = rowOf(handler)
  const failsClosed =
    failuresBlock === 'always' || (handler.onFailure === 'block' && failuresBlock !== 'never')
  if (!exitBlocks(handler) || failsClosed || isBackground(handler)) return
  const hasNoOtherWay = company.every(
    each =>
      each.isWhole &&
      each.exits.every(({ code }) => code !== undefined && code !== 2) &&
      !/decision|"continue"/i.test(each.source.text),
  )
  const mustRefuse =
    hasNoOtherWay && (BEFORE_THE_ACT.includes(handler.event) || isStop(handler.event as ClassicEvent))
  for (const exit of script.exits) {
    if (!exit.code || exit.code === 2 || !isDeliberate(exit) || /decision|json/i.test(saidBy(exit))) continue
    if (!FORBIDS.test(saidBy(exit)) && !(mustRefuse && exit.condition)) continue
    yield found(
      'exit-does-not-block',
      exit.at,
      `Exit ${exit.code} does not block, so at ${handler.event} the event goes ahead.`,
      'Exit 2.',
    )
  }
}

function* misplacedGuard({ script, handler, sharers }: Subject): Findings {
  const { event } = handler
  const [refusal] = refusalsIn(script)
  const exit = script.exits.find(each => each.code === 2 && isDeliberate(each))
  if (isBackground(handler)) {
    const isPointless = handler.asyncRewake ? BEFORE_THE_ACT.includes(event) : !!rowOf(handler).block
    if (!refusal || !isPointless || !sharers.every(isBackground)) return
    yield found(
      'background-cannot-decide',
      handler,
      `The handler runs in the background, so ${event} has gone ahead before it can refuse.`,
    )
  } else if (exit && !sharers.some(exitBlocks)) {
    const { why, fix } = blockIgnored('Exit 2', { event: event as ClassicEvent })
    yield found('block-ignored', exit.at, `${why.replace('this event', event)}.`, fix)
  } else if (
    refusal &&
    sharers.every(each => each.event === 'PostToolUse') &&
    !/tool_response|\.output/.test(script.source.text)
  ) {
    const words = 'prints' in refusal ? saidBy(refusal) : JSON.stringify(refusal.value)
    const judgesCall =
      script.reads.some(({ path }) => path[1] === 'command') &&
      /\b(?:rm|push|sudo|drop|reset)\b/i.test(script.source.text)
    if (!FORBIDS.test(words) && !judgesCall) return
    yield found(
      'guard-too-late',
      handler,
      'The script refuses the call, but at PostToolUse the tool has already run.',
    )
  }
}

/** A script that keeps state or reads the conversation may end the loop in its own way. */
const MAY_YIELD =
  /stop_?hook_?active|transcript|last_assistant|\b(?:touch|rm|mv|unlink\w*|write(?:File\w*|_text)|mkdir\w*)\b|open\(.*["'][wa]|[^&2]> ?"?\$/i

function* endlessStop({ script, handler, company }: Subject): Findings {
  if (!isStop(handler.event as ClassicEvent) || isBackground(handler)) return
  const refusal = refusalsIn(script).find(each =>
    'code' in each ? isDeliberate(each) : !('permissionDecision' in specificOf(each)),
  )
  if (!refusal || company.some(({ isWhole, source }) => !isWhole || MAY_YIELD.test(source.text))) return
  const message = `This blocks ${handler.event} without reading \`stop_hook_active\`, so the model is sent back again and again if it cannot satisfy it.`
  yield found('stop-never-yields', refusal.at, message)
}
