import type { KeyPress } from '../../../events/types/records.ts'
import { targetOf } from '../../../ui/tree/element.ts'
import type { Playground } from '../playground.ts'
import { chordOf, EMPTY, insert } from './editing.ts'
import { leaveSites, moveFocus } from './focus.ts'
import { reportEdit } from './prompt-edit.ts'
import { pasteInSite, pressInSite } from './site-keys.ts'

const PAGE_ROWS = 8

/** Sends a key to what has the keyboard. `refresh` brings the sites up to date with what the mods last drew. */
export async function pressKey(
  playground: Playground,
  press: KeyPress,
  refresh: () => unknown,
): Promise<unknown> {
  const { runner, questions, dispatches, sites, focus } = playground
  const ui = runner.session?.ui
  if (questions.current) return questions.current.press(press)
  const chord = chordOf(press)
  const pane = ui?.panes.find(({ isShown }) => isShown)
  if (chord === 'ctrl+x') return pane && ui?.closePane(pane.id)
  if (chord === 'ctrl+o') {
    dispatches.explainLatest()
    return leaveSites(playground, 'dispatches')
  }

  const isOffered = focus === 'site' || (focus === 'prompt' && runner.isHooked('ui.key'))
  if (isOffered && (await ui?.key(press))?.isTaken) return
  refresh()
  const before = playground.composer.draft
  if (focus === 'prompt' && pressAtPrompt(playground, press))
    return chord !== 'return' && reportEdit(playground, before, press)
  if (chord === 'tab' || chord === 'shift+tab') return moveFocus(playground, chord === 'tab' ? 1 : -1)
  if (chord === 'escape') {
    if (pane?.closeOnEscape && (focus === 'prompt' || ui?.keyboard === pane.id)) await ui?.closePane(pane.id)
    return leaveSites(playground, 'prompt')
  }
  if (focus === 'dispatches') return pressInList(playground, chord)
  return focus === 'site' && sites.withKeyboard && pressInSite(sites.withKeyboard, press)
}

export function paste(playground: Playground, text: string): unknown {
  const { questions, composer, sites, focus } = playground
  const dialog = questions.current
  if (dialog?.question.kind === 'choice') dialog.draft = insert(dialog.draft, text)
  const before = composer.draft
  if (focus === 'prompt') {
    composer.set(insert(before, text))
    return reportEdit(playground, before)
  }
  return focus === 'site' && sites.withKeyboard && pasteInSite(sites.withKeyboard, text)
}

/** Gives whether the key was of use. */
function pressAtPrompt(playground: Playground, press: KeyPress): boolean {
  const { composer, transcript, agent, sites } = playground
  const chord = chordOf(press)
  const isEmpty = composer.draft.text === ''
  // A bare digit answers a Button of the band.
  const band =
    isEmpty && /^\d$/.test(chord) ? sites.all.find(({ component }) => component === 'AbovePrompt') : undefined
  const button = band?.stops.findLast(({ element }) => element.props?.hotkey === chord)
  if (button) void playground.attempt(band?.view?.press(targetOf(button.element)))
  else if (composer.press(press)) return true
  else if (chord === 'pageup') transcript.scrollback += PAGE_ROWS
  else if (chord === 'pagedown') transcript.scrollback = Math.max(0, transcript.scrollback - PAGE_ROWS)
  else if (chord === 'ctrl+d' && isEmpty) playground.quit(0)
  else if (chord === 'escape' && agent.running > 0) agent.interrupt()
  else if (chord === 'escape' && !isEmpty) composer.set(EMPTY)
  else return false
  return true
}

function pressInList({ dispatches }: Playground, chord: string): void {
  const { selected, isOpen, listed } = dispatches
  const page = chord === 'pageup' ? -PAGE_ROWS : chord === 'pagedown' ? PAGE_ROWS : 0
  if (page && isOpen) dispatches.offset += page
  else if (page) dispatches.move(page)
  else if (chord === 'up' || chord === 'down') dispatches.move(chord === 'up' ? -1 : 1)
  else if (chord === 'home' || chord === 'end') dispatches.select(listed.at(chord === 'home' ? 0 : -1))
  else if (chord === 'return' || chord === 'space') dispatches.select(selected ?? listed.at(-1), !isOpen)
  else if (chord === 'a') dispatches.showsAll = !dispatches.showsAll
}
