import { selects } from '../../../chain/patterns.ts'
import { isComponent } from '../../../ui/tree/components.ts'
import type { UiElement } from '../../../ui/tree/element.ts'
import { place } from '../../terminal/layout.ts'
import type { Playground } from '../playground.ts'
import { BUILT_INS } from '../prompt/line.ts'
import { glossary, stack, text } from './elements.ts'
import { DRAWN_SITES } from './own-drawings.ts'

const MOST_COMMANDS = 5

/** What to try first. */
export function welcome({ runner, setup }: Playground): UiElement {
  return glossary([
    ...runner.commands
      .slice(0, MOST_COMMANDS)
      .map(({ name, description }) => [`/${name}`, description] as const),
    ['any text', 'A prompt, which a scripted model answers'],
    ['!ls -la', `A Bash call, ${setup.hasRealTools ? 'which really runs' : 'with a stand-in for the tool'}`],
    [':turn  :end', 'A turn that stays open, for the calls in between'],
    [':Edit  :Stop', 'Any other tool or event. :help has the rest'],
  ])
}

export function help(): UiElement {
  return glossary([
    ['/NAME ARGS', "runs a mod's command"],
    ['!COMMAND', 'calls Bash'],
    [':NAME key=value', 'calls a tool or fires an event; --result VALUE answers beneath the hooks'],
    ...Object.entries(BUILT_INS).map(([name, meaning]) => [`:${name}`, meaning] as const),
    ['tab', 'completes, or moves through panes, the band and the dispatches'],
    ['esc', 'returns to the prompt, or interrupts'],
    ['ctrl+o', 'explains the latest dispatch'],
    ['ctrl+x', 'closes the pane'],
    ['pgup pgdn', 'scroll, as does the wheel'],
  ])
}

/** Names each site that a hook is waiting for in vain. */
export function undrawnSites({ runner }: Playground): UiElement {
  const waiting = runner.hooks.filter(
    ({ event, component }) =>
      selects(event, 'ui.render') && isComponent(component) && !DRAWN_SITES.includes(component),
  )
  const named = waiting.map(hook => `${hook.component} (${place(hook)})`).join(', ')
  return stack(named && text({ color: 'warning', maxLines: 2 }, `Not drawn here: ${named}`))
}
