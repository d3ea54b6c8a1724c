import type { KeyPress } from '../../../events/types/records.ts'
import type { Option } from '../../../ui/terminal/controls.ts'
import type { Draft } from '../../../ui/terminal/index.ts'
import type { UiElement } from '../../../ui/tree/element.ts'
import { targetOf } from '../../../ui/tree/element.ts'
import type { Site } from '../state/site.ts'
import { chordOf, draftOf, EMPTY, edit, insert, walk } from './editing.ts'
import { focusOn, nextStop } from './focus.ts'

/** What a key that no mod took does in a pane or the band. */
export function pressInSite(site: Site, press: KeyPress): unknown {
  const chord = chordOf(press)
  const step = chord === 'up' ? -1 : chord === 'down' ? 1 : 0
  const control = site.focused?.element
  if (control?.type === 'Button' && (chord === 'return' || chord === 'space'))
    return site.view?.press(targetOf(control))
  if (control?.type === 'Select' && (step || chord === 'return' || chord === 'space'))
    return choose(site, control, chord)
  if (control?.type === 'Input') {
    const draft = typedIn(site, control)
    if (chord === 'return') {
      site.setDraft(control, EMPTY)
      return site.view?.input({ ...targetOf(control), text: draft.text })
    }
    const edited = edit(draft, press) ?? (step ? walk(draft, step) : undefined)
    if (edited) return change(site, control, edited)
  }
  const { bodyRows, contentRows } = site.window.layout
  // The arrows move the ring, unless they are needed to scroll.
  const next = step && (contentRows <= bodyRows || control?.type === 'Input') && nextStop(site, step)
  if (next) return focusOn(site, next)
  const distances = {
    up: -1,
    down: 1,
    pageup: -bodyRows,
    pagedown: bodyRows,
    home: -contentRows,
    end: contentRows,
  }
  return Object.hasOwn(distances, chord) && site.view?.scroll(distances[chord as keyof typeof distances])
}

export function pasteInSite(site: Site, text: string): unknown {
  const control = site.focused?.element
  return control?.type === 'Input' && change(site, control, insert(typedIn(site, control), text))
}

export function pick(site: Site, select: UiElement, value: string): unknown {
  site.setDraft(select, {
    text: value,
    cursor: optionsOf(select).findIndex(option => option.value === value),
  })
  return site.view?.select({ ...targetOf(select), value })
}

function typedIn(site: Site, input: UiElement): Draft {
  return site.draftOf(input) ?? draftOf(String(input.props?.value ?? ''))
}

function change(site: Site, input: UiElement, draft: Draft): unknown {
  const isChanged = draft.text !== typedIn(site, input).text
  site.setDraft(input, draft)
  return isChanged && site.view?.input({ ...targetOf(input), text: draft.text, kind: 'change' })
}

function choose(site: Site, select: UiElement, chord: string): unknown {
  const options = optionsOf(select)
  const drawn = String(select.props?.value)
  const { text, cursor } = site.draftOf(select) ?? {
    text: drawn,
    cursor: Math.max(
      0,
      options.findIndex(({ value }) => value === drawn),
    ),
  }
  if (chord === 'up' || chord === 'down')
    return site.setDraft(select, {
      text,
      cursor: (cursor + (chord === 'up' ? options.length - 1 : 1)) % options.length,
    })
  const option = options[cursor]
  return option && pick(site, select, option.value)
}

function optionsOf({ props }: UiElement): readonly Option[] {
  return props?.options as readonly Option[]
}
