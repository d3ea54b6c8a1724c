import type { Rectangle } from '../../../ui/terminal/canvas.ts'
import { type Draft, renderTree } from '../../../ui/terminal/index.ts'
import type { UiElement } from '../../../ui/tree/element.ts'
import { formatFields, shorten } from '../../record/brief.ts'
import type { Playground } from '../playground.ts'
import type { Dialog } from '../state/questions.ts'
import { ACCENT, box, dim, fixed, marked, oneLine, stack, text } from './elements.ts'
import { INSET, insideOf, lineOf, linesOf, type Panel } from './scene.ts'

const PLACEHOLDER = 'A prompt, /command, !shell call or :event'
const MOST_PROMPT_ROWS = 5
const MOST_COMPLETIONS = 8
const QUESTION_ROWS = 4

/** The prompt, or the question that takes its place. It stands on the bottom of `area`. */
export function promptPanel(area: Rectangle, playground: Playground): Panel {
  const { composer, questions, focus } = playground
  const { columns } = insideOf(area)
  if (questions.current) return questionPanel(questions.current, area, playground)
  const props = { placeholder: composer.suggestion || PLACEHOLDER }
  const draw = (rows?: number): readonly string[] =>
    field('❯', { ...props, rows }, composer.draft, focus === 'prompt', columns, playground)
  const all = draw()
  const lines = all.length > MOST_PROMPT_ROWS ? draw(MOST_PROMPT_ROWS) : all
  return { ...standing(area, lines), id: 'prompt', border: { color: focus === 'prompt' ? ACCENT : 'gray' } }
}

function questionPanel(dialog: Dialog, area: Rectangle, playground: Playground): Panel {
  const { columns } = insideOf(area)
  const { question, options, cursor, ticked, takesMany, draft } = dialog
  const isChoice = question.kind === 'choice'
  const asked = stack(
    !isChoice && oneLine(text({ bold: true }, question.call.tool), ' ', formatFields(question.call.input)),
    text({ maxLines: QUESTION_ROWS }, shorten(question.text, 2000)),
  )
  const listed = options.map((label, at) =>
    oneLine(
      text(
        { color: at === cursor ? ACCENT : undefined },
        `${at === cursor ? '❯' : ' '} ${at + 1}. `,
        takesMany && (ticked.has(at) ? '[x] ' : '[ ] '),
        shorten(label, columns),
      ),
    ),
  )
  const head = linesOf(asked, columns, playground)
  const own = isChoice
    ? field('  or', { placeholder: 'type an answer' }, draft, true, columns, playground)
    : []
  const lines = [...head, ...linesOf(stack(...listed), columns, playground), ...own.slice(-1)]
  const title = isChoice ? (question.header ?? 'Question') : 'Allow this call?'
  const panel = standing(area, lines)
  return {
    ...panel,
    id: 'question',
    border: { color: 'yellow', title: lineOf(oneLine(text({ bold: true }, title)), columns, playground) },
    onClick(_x, row) {
      const at = row + lines.length - panel.lines.length - head.length
      if (at >= 0 && at < options.length) dialog.pick(at)
    },
  }
}

/** Floats on the bottom of `area`. */
export function completionPanels(area: Rectangle, playground: Playground): Panel[] {
  const { completions, choice } = playground.composer
  if (completions.length === 0 || playground.focus !== 'prompt') return []
  const { columns, rows } = insideOf(area)
  const count = Math.min(MOST_COMPLETIONS, rows)
  const first = Math.max(0, Math.min(choice - (count >> 1), completions.length - count))
  const shown = completions.slice(first, first + count)
  const width = Math.max(...shown.map(({ word }) => word.length)) + 2
  const listed = shown.map(({ word, note }, at): UiElement => {
    const name = oneLine(text({ color: ACCENT, inverse: first + at === choice }, word))
    return box({}, fixed(name, width), oneLine(dim(shorten(note, columns))))
  })
  const foot = lineOf(
    dim(completions.length > count && `${choice + 1} of ${completions.length}`),
    columns,
    playground,
  )
  const lines = linesOf(stack(...listed), columns, playground)
  return [{ ...standing(area, lines), id: 'completions', border: { color: 'gray', foot } }]
}

function field(
  mark: string,
  props: object,
  draft: Draft,
  isFocused: boolean,
  columns: number,
  { colorDepth }: Playground,
): readonly string[] {
  const focused = { plugin: 'dev', key: 'field' }
  const input = {
    type: 'Input',
    props: { ...props, key: focused.key, submitLabel: '' },
    press: { ...focused, handle: 0 },
  }
  return renderTree(marked(text({ color: isFocused ? ACCENT : undefined }, mark), input), {
    columns,
    colorDepth,
    draftOf: () => draft,
    focused: isFocused ? focused : undefined,
  }).lines
}

/** A bordered panel around as many of the last lines as fit. */
function standing(area: Rectangle, all: readonly string[]): Rectangle & Pick<Panel, 'lines'> {
  const lines = all.slice(-Math.max(1, insideOf(area).rows))
  const rows = lines.length + 2 * INSET.y
  return { ...area, y: area.y + area.rows - rows, rows, lines }
}
