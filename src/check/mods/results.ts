// What a hook returns.
import type { Node } from 'oxc-parser'
import { safeParse } from 'valibot'
import { type Fields, isFields } from '../../events/data.ts'
import type { EventRow } from '../../events/row.ts'
import { describeIssue } from '../../events/shape.ts'
import { ancestorsOf, ownNodes } from '../estree.ts'
import { type Findings, found } from '../finding.ts'
import { isOpen, isSettled } from '../literal.ts'
import type { Hook } from './hook.ts'

/** Keys with which some event is refused or decided. At any other they are let through, and do nothing. */
const DECIDING_KEYS = [
  'deny',
  'drop',
  'refuse',
  'block',
  'decision',
  'hookSpecificOutput',
  'permissionDecision',
]

export function* checkResults(hook: Hook): Findings {
  const { node, pattern } = hook
  if (node.generator) return
  const bare = ownNodes(node).find(each => each.type === 'ReturnStatement' && !each.argument)
  if (bare || (node.body?.type === 'BlockStatement' && canEnd(node.body))) {
    const message = `The ${pattern} hook can end without a result, which counts as a failure.`
    yield found(
      'hook-broke-contract',
      hook.at(bare ?? node),
      message,
      'Return `next(e)`, or a result, on every path.',
    )
  }
  yield* checkShapes(hook, hook.results)
}

export function* checkShapes(hook: Hook, results: readonly Node[]): Findings {
  const { row, pattern } = hook
  for (const result of results) {
    const value = hook.literalOf(result)
    const isEvent = hook.usesOfEvent.includes(result) && hook.isFlatCall && row?.kind !== 'classic'
    const flaw = isEvent
      ? 'It is the event itself.'
      : value === undefined
        ? 'It is undefined.'
        : row && flawIn(value, row)
    if (!flaw) continue
    const refusal =
      row?.refusal && isFields(value) ? `, or refuse with ${JSON.stringify(row.refusal.make('reason'))}` : ''
    const message = `This is not a result of ${pattern}, so the event goes on without it. ${flaw}`
    yield found('hook-broke-contract', hook.at(result), message, `Return \`next(e)\`${refusal}.`)
  }
}

function flawIn(value: unknown, row: EventRow): string | undefined {
  const stray = isFields(value) ? strayKey(value, row) : undefined
  if (stray) return `Nothing reads \`${stray}\` here.`
  if (isOpen(value) || row.chunk) return undefined
  const issue = safeParse(row.result, value).issues?.find(
    ({ input, path }) => isSettled(input) && !path?.some(step => isOpen(step.input)),
  )
  return issue && describeIssue(issue)
}

function strayKey(value: Fields, { refusal, result, kind }: EventRow): string | undefined {
  const own = Object.keys({ ...refusal?.make(''), ...('entries' in result ? Object(result.entries) : {}) })
  if (own.some(key => DECIDING_KEYS.includes(key) && key in value)) return undefined
  return DECIDING_KEYS.find(key => key in value && (refusal || kind === 'classic'))
}

/** Whether control can run off the end of a statement. */
export function canEnd(node: Node | null | undefined): boolean {
  switch (node?.type) {
    case 'ReturnStatement':
    case 'ThrowStatement':
      return false
    case 'BlockStatement':
      return node.body.every(canEnd)
    case 'IfStatement':
      return canEnd(node.consequent) || canEnd(node.alternate)
    case 'TryStatement':
      return canEnd(node.finalizer) && (canEnd(node.block) || (!!node.handler && canEnd(node.handler.body)))
    case 'SwitchStatement':
      // With no default, the cases may still cover a type.
      return breaksOut(node) || (node.cases.at(-1)?.consequent.every(canEnd) ?? true)
    case 'WhileStatement':
    case 'ForStatement':
      return (!!node.test && node.test.type !== 'Literal') || breaksOut(node)
    default:
      return true
  }
}

function breaksOut(statement: Node): boolean {
  const isTarget = ({ type }: Node): boolean => /^(?:Switch|For|While|DoWhile)\w*Statement$/.test(type)
  return ownNodes(statement).some(
    node => node.type === 'BreakStatement' && ancestorsOf(node).find(isTarget) === statement,
  )
}
