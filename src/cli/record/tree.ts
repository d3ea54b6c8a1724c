import type { Change, Step, StepOutcome } from '../../events/record.ts'
import { sourceLine } from '../terminal/code-frame.ts'
import { place } from '../terminal/layout.ts'
import type { Paint, Style } from '../terminal/paint.ts'
import { plain, plainLine } from '../terminal/plain.ts'
import { brief, formatMs, shorten } from './brief.ts'

interface Look {
  readonly mark: string
  readonly verb: string
  readonly style: Style
  /** It never began, so it took no time. */
  readonly isIdle?: true
}

const LOOKS: Readonly<Record<StepOutcome, Look>> = {
  unmatched: { mark: '○', verb: 'did not match', style: 'dim', isIdle: true },
  skipped: { mark: '○', verb: 'skipped', style: 'dim', isIdle: true },
  passed: { mark: '✓', verb: 'passed', style: 'green' },
  changed: { mark: '~', verb: 'changed', style: 'cyan' },
  answered: { mark: '●', verb: 'answered', style: 'cyan' },
  refused: { mark: '✗', verb: 'refused', style: 'red' },
  background: { mark: '…', verb: 'runs in the background', style: 'cyan', isIdle: true },
  'did-not-start': { mark: '!', verb: 'did not start', style: 'yellow', isIdle: true },
  crashed: { mark: '!', verb: 'failed', style: 'yellow' },
  'timed-out': { mark: '!', verb: 'timed out', style: 'yellow' },
}

interface Node {
  readonly step: Step
  readonly children: Node[]
}

/** The steps as one tree for each event, in the order that the events were raised. */
export function formatSteps(steps: readonly Step[], paint: Paint): string {
  const trees: { event: string; roots: Node[] }[] = []
  for (const step of steps) {
    const event = step.event.replace(/^classic\./, '')
    const last = trees.at(-1)
    const tree = last?.event === event ? last : { event, roots: [] }
    if (tree !== last) trees.push(tree)
    siblingsAt(tree.roots, step.depth).push({ step, children: [] })
  }
  return trees
    .map(({ event, roots }) => [paint('bold', plainLine(event)), ...draw(roots, paint)].join('\n'))
    .join('\n\n')
}

function siblingsAt(nodes: Node[], depth: number): Node[] {
  const parent = nodes.at(-1)
  return depth > 0 && parent ? siblingsAt(parent.children, depth - 1) : nodes
}

function draw(nodes: readonly Node[], paint: Paint): string[] {
  return nodes.flatMap(({ step, children }, index) => {
    const [branch, trunk] = index === nodes.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  ']
    const stem = paint('dim', children.length > 0 ? '│ ' : '  ')
    const below = [...details(step, paint).map(line => stem + line), ...draw(children, paint)]
    return [paint('dim', branch) + headline(step, paint), ...below.map(line => paint('dim', trunk) + line)]
  })
}

function headline(step: Step, paint: Paint): string {
  const { mark, verb, style, isIdle } = LOOKS[step.outcome]
  const facts = [!isIdle && formatMs(step.ms), place(step)].filter(Boolean).join('  ')
  return `${paint(style, mark)} ${paint('bold', plainLine(step.plugin))} ${paint(style, verb)}  ${paint('dim', facts)}`.trimEnd()
}

function details(step: Step, paint: Paint): string[] {
  // A line of a settings file may hold a secret, and seldom says more than its place does.
  const source = step.kind === 'mod' ? sourceLine(step) : ''
  return [
    ...(source ? [paint('dim', plainLine(shorten(source, 100)))] : []),
    ...plain(shorten(step.why, 2000)).split('\n').filter(Boolean),
    ...step.changes.flatMap(change => formatChange(change, paint)),
  ]
}

function formatChange({ path, before, after }: Change, paint: Paint): string[] {
  const side = (style: Style, sign: string, value: unknown): string[] =>
    value === undefined ? [] : [paint(style, `${sign} ${plainLine(path)}: ${brief(value)}`)]
  return [...side('red', '-', before), ...side('green', '+', after)]
}
