import type { Rectangle } from '../../../ui/terminal/canvas.ts'
import { formatProblem } from '../../terminal/problem.ts'
import type { Playground } from '../playground.ts'
import type { Site } from '../state/site.ts'
import type { Entry } from '../state/transcript.ts'
import { dim, text } from './elements.ts'
import { help, welcome } from './guide.ts'
import { beneath, typed } from './own-drawings.ts'
import { insideOf, lineOf, linesOf, overflowOf, type Panel, printed } from './scene.ts'

const TONES = { quiet: { dimColor: true }, bad: { color: 'error' }, unsure: { color: 'warning' } }
const SPINNER: Entry = {
  kind: 'site',
  component: 'Spinner',
  requestId: 'Spinner',
  props: { word: 'Thinking', message: null, suffix: '…', mode: 'requesting' },
}
/** The rows that follow from the one before, with no gap. */
const SEQUELS = ['note', 'ToolResult', 'CommandOutput']

/** A problem's code frame is read once, while the file still is as it was. */
const drawn = new WeakMap<Entry, { readonly columns: number; readonly lines: readonly string[] }>()

/** The end of the transcript. Only the entries from there back to the top of the window are drawn. */
export function sessionPanel(area: Rectangle, playground: Playground): Panel {
  const { transcript, turns } = playground
  const { columns, rows } = insideOf(area)
  const entries = [...transcript.entries, ...(turns.isRunning ? [SPINNER] : [])]
  const lines: string[] = []
  const sites: { site: Site; fromEnd: number }[] = []
  for (const entry of entries.toReversed()) {
    if (lines.length >= rows + transcript.scrollback) break
    const site = entry.kind === 'site' ? playground.sites.paint({ ...entry, columns }) : undefined
    const own = site?.lines ?? plainLines(entry, columns, playground)
    lines.unshift(...own)
    if (site) sites.push({ site, fromEnd: lines.length })
    const isSequel = SEQUELS.includes(entry.kind === 'site' ? entry.component : entry.kind)
    if (own.length > 0 && !isSequel && entry !== entries[0]) lines.unshift('')
  }
  transcript.scrollback = Math.max(0, Math.min(transcript.scrollback, lines.length - rows))
  const top = Math.max(0, lines.length - rows - transcript.scrollback)
  return {
    ...area,
    id: 'session',
    lines: lines.slice(top, top + rows),
    border: {
      color: 'gray',
      title: lineOf(text({ bold: true }, 'Session'), columns, playground),
      foot: lineOf(dim(overflowOf(0, transcript.scrollback)), columns, playground),
    },
    sites: sites.map(({ site, fromEnd }) => ({ site, top: lines.length - fromEnd - top })),
    onWheel(by) {
      transcript.scrollback = Math.max(0, transcript.scrollback - by)
    },
  }
}

function plainLines(entry: Entry, columns: number, playground: Playground): readonly string[] {
  if (entry.kind === 'welcome') return linesOf(welcome(playground), columns, playground)
  const known = drawn.get(entry)
  if (known?.columns === columns) return known.lines
  const lines = draw(entry, columns, playground)
  drawn.set(entry, { columns, lines })
  return lines
}

function draw(entry: Entry, columns: number, playground: Playground): readonly string[] {
  if (entry.kind === 'problem')
    return printed(paint => formatProblem(entry.problem, paint), columns, playground)
  if (entry.kind === 'note') return linesOf(beneath(text(TONES[entry.tone], entry.text)), columns, playground)
  return linesOf(entry.kind === 'typed' ? typed(entry.text) : help(), columns, playground)
}
