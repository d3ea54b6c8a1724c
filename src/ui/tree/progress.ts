import type { Fields } from '../../events/data.ts'
import type { Surface } from '../../events/types/records.ts'
import type { UiElement } from './element.ts'

/** From 0 to 1, or undefined for a task with no known end. */
function fractionOf({ value, max = 1 }: Fields): number | undefined {
  if (!Number.isFinite(value) || !Number.isFinite(max) || Number(max) <= 0) return undefined
  return Math.min(1, Math.max(0, Number(value) / Number(max)))
}

/** A task that has begun never reads 0, and one that is not done never reads 100. */
function percentOf(fraction: number): string {
  const rounded = Math.round(fraction * 100)
  return `${fraction > 0 && fraction < 1 ? Math.min(99, Math.max(1, rounded)) : rounded}%`
}

export function figureOf(props: Fields): string {
  const fraction = fractionOf(props)
  return String(props.valueText ?? (fraction === undefined ? 'Running…' : percentOf(fraction)))
}

/** A `Progress` as a surface is handed it: itself where the surface has such a control, else Box and Text. */
export function drawProgress(props: Fields, surface: Surface): UiElement {
  const fraction = fractionOf(props)
  if (surface === 'mobile') {
    const { value: _value, max: _max, ...others } = props
    return { type: 'Progress', props: fraction === undefined ? others : { ...others, value: fraction } }
  }
  const figure = { type: 'Text', props: { dimColor: true }, children: [figureOf(props)] }
  const caption = { type: 'Text', children: [String(props.label), ' ', figure] }
  const isTerminal = surface === 'terminal'
  if (fraction === undefined) return isTerminal ? { type: 'Progress', props } : caption
  const height = isTerminal ? 1 : 0.3
  const fill = { width: percentOf(fraction), height, backgroundColor: props.color ?? 'suggestion' }
  const track = {
    width: '100%',
    height,
    backgroundColor: isTerminal ? 'userMessageBackground' : 'promptBorder',
  }
  return {
    type: 'Box',
    props: { flexDirection: 'column', width: '100%' },
    children: [caption, { type: 'Box', props: track, children: [{ type: 'Box', props: fill }] }],
  }
}
