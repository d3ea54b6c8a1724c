import { type Fields, isFields } from '../../../events/data.ts'
import type { Component } from '../../../ui/tree/components.ts'
import type { UiElement } from '../../../ui/tree/element.ts'
import { brief, formatFields, formatMs, shorten } from '../../record/brief.ts'
import { ACCENT, dim, marked, oneLine, stack, text } from './elements.ts'

const LONGEST_TEXT = 10_000
const RESULT_ROWS = 6

const said = (value: unknown): string => shorten(String(value ?? ''), LONGEST_TEXT)

/** What the playground draws at each site where no hook does, and for what `next(e)` gives. */
const DRAWINGS: Partial<Record<Component, (props: Fields, isMounted: boolean) => UiElement>> = {
  UserMessage: props => typed(said(props.text)),
  AssistantMessage: props => marked('●', { type: 'Markdown', props: { text: said(props.text) } }),
  ToolUse: ({ tool, input, isRunning, isErrored }) =>
    marked(
      text({ color: isRunning ? 'gray' : isErrored ? 'error' : 'success' }, '●'),
      text({ maxLines: 2 }, text({ bold: true }, said(tool)), ' ', argumentsOf(tool, input)),
    ),
  ToolResult: ({ output, isErrored }) =>
    beneath(
      text(
        { maxLines: RESULT_ROWS, ...(isErrored ? { color: 'error' } : { dimColor: true }) },
        outputOf(output),
      ),
    ),
  CommandOutput: props => beneath(text(props.isErrored ? { color: 'error' } : {}, said(props.text))),
  Spinner: ({ word, message, suffix }) =>
    marked(text({ color: ACCENT }, '✻'), dim(said(message ?? word), said(suffix))),
  TurnDuration: ({ word, durationMs }, isMounted) =>
    dim(isMounted && `✻ ${said(word)} for ${formatMs(Number(durationMs))}`),
  SessionMode: ({ modes }) => oneLine(dim(Array.isArray(modes) && said(modes.join(' · ')))),
  StatusLine: props => dim(said(props.text)),
  PromptHint: ({ hint, tail }) => oneLine(dim(said(hint), tail ? ` ${said(tail)}` : '')),
  Pane: (_props, isMounted) => dim(isMounted && 'No ui.render hook drew this pane.'),
  AbovePrompt: () => stack(),
  Placed: () => stack(),
}

export const DRAWN_SITES = [...Object.keys(DRAWINGS), 'AbovePromptList']

export function ownDrawing(component: Component, props: Fields, isMounted: boolean): UiElement {
  return DRAWINGS[component]?.(props, isMounted) ?? stack()
}

export function typed(line: string): UiElement {
  return marked(text({ color: ACCENT }, '❯'), text({ bold: true }, line))
}

/** What came of the row above. */
export function beneath(body: UiElement): UiElement {
  return marked(dim('  └'), body)
}

function argumentsOf(tool: unknown, input: unknown): string {
  return tool === 'Bash' && isFields(input) ? said(input.command) : formatFields(input)
}

function outputOf(output: unknown): string {
  const isShells = isFields(output) && typeof output.stdout === 'string'
  const shown = isShells ? `${output.stdout}${output.stderr ?? ''}` : output
  return (typeof shown === 'string' ? said(shown).trimEnd() : brief(shown, 500)) || '(no output)'
}
