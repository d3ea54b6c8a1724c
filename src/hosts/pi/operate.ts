import type { Ui, View } from '../../ui/host/types.ts'
import type { Option } from '../../ui/terminal/controls.ts'
import { elementsOf, targetOf, type UiElement } from '../../ui/tree/element.ts'
import type { PiContext } from './api.ts'
import { inert } from './screen.ts'

type Choice = readonly [label: string, act: () => unknown]

const SCROLL_ROWS = 8

/** `/pane`: offers all that can be done in the pane and the band, in one of pi's dialogs. */
export async function operate(
  context: PiContext,
  ui: Ui,
  pane: View | undefined,
  band: View | undefined,
): Promise<void> {
  const scrolling: Choice[] = [
    ['Scroll down', () => pane?.scroll(SCROLL_ROWS)],
    ['Scroll up', () => pane?.scroll(-SCROLL_ROWS)],
  ]
  const choices = [
    ...[pane, band].flatMap(view => (view ? controlsOf(context, view) : [])),
    ...(pane ? scrolling : []),
    ...ui.panes.map(
      ({ id, title, isShown }): Choice =>
        isShown ? [`Close ${title}`, () => ui.closePane(id)] : [`Show ${title}`, () => ui.showPane(id)],
    ),
  ]
  if (choices.length === 0) context.ui.notify('No mod shows a pane or a control.')
  else await choose(context, 'What to do', choices)
}

function controlsOf(context: PiContext, view: View): Choice[] {
  return [view.tree, ...view.clients.flatMap(({ tree }) => tree ?? [])]
    .flatMap(tree => elementsOf(tree))
    .filter(({ press, type }) => press && type !== 'Markdown')
    .map(control => choiceOf(context, view, control))
}

function choiceOf(context: PiContext, view: View, control: UiElement): Choice {
  const { label, placeholder, key, options } = control.props ?? {}
  const name = String(label ?? placeholder ?? key)
  const target = targetOf(control)
  if (control.type === 'Button') return [`Press ${name}`, () => view.press(target)]
  if (control.type === 'Select') {
    const picks = (options as readonly Option[]).map(
      ({ value, label = value }): Choice => [label, () => view.select({ ...target, value })],
    )
    return [`Choose ${name}`, () => choose(context, name, picks)]
  }
  const fill = async (): Promise<void> => {
    const text = await context.ui.input(inert(name))
    if (text !== undefined) await view.input({ ...target, text })
  }
  return [`Fill in ${name}`, fill]
}

/** The labels are numbered, since pi answers with a label and two may be alike. */
async function choose(context: PiContext, title: string, choices: readonly Choice[]): Promise<void> {
  const labels = choices.map(([label], at) => `${at + 1}. ${inert(label)}`)
  const picked = await context.ui.select(inert(title), labels)
  await choices[labels.indexOf(picked ?? '')]?.[1]()
}
