import { type Future, type Routine, start } from '../chain/future.ts'
import type { Scope } from '../chain/hook.ts'
import { Task } from '../chain/task.ts'
import type { Fields } from '../events/data.ts'
import { BUDGETS } from '../events/limits.ts'
import type { Origin } from '../events/origin.ts'
import { Invocation } from '../mods/sandbox/invoke.ts'
import type { Client } from './client/client.ts'
import type { Drawing } from './drawing.ts'
import type { Handlers } from './render/frame.ts'
import { addressOf, describeAddress } from './site.ts'
import { elementsOf, type UiElement } from './tree/element.ts'

/** Which control is meant. */
export interface Target {
  readonly key: string
  /** Whose it is. Needed only when several plugins use the key. */
  readonly plugin?: string | undefined
}

/** What a person does to a control. */
export type Act = Target &
  (
    | { readonly act: 'press'; readonly link?: { readonly href: string } | undefined }
    | { readonly act: 'input'; readonly text: string; readonly kind?: 'change' | 'submit' | undefined }
    | { readonly act: 'select'; readonly value: string }
  )

/** Something on show that has a handler. */
export interface Control {
  readonly drawing: Drawing
  /** The one that drew it, if no hook did. */
  readonly client: Client | undefined
  readonly element: UiElement
  readonly key: string
  readonly plugin: string
  readonly handlers: Handlers
}

/** A handler's run. Its `$` calls are marked as the person's wish and, as it is no hook, its plugin's hooks do not hear them. */
class Errand extends Task {
  constructor(readonly origin: Origin | undefined) {
    super(BUDGETS.hookMs)
  }

  override scopeOf(origin: Origin): Scope {
    return { ...super.scopeOf(this.origin ? { ...origin, isByPerson: true } : origin), deaf: origin.plugin }
  }
}

/** Those of the hooks' tree, then those of each `Client`. */
export function controlsOf(drawing: Drawing): Control[] {
  return [undefined, ...drawing.clients].flatMap(client => {
    const drawn = client ? client.drawn : drawing
    return (drawn ? elementsOf(drawn.tree) : []).flatMap(element => {
      const handlers = element.press && drawn?.frame.handlers.get(element.press.handle)
      return handlers
        ? [
            {
              drawing,
              client,
              element,
              key: String(element.props?.key),
              plugin: handlers.realm.owner,
              handlers,
            },
          ]
        : []
    })
  })
}

/** Finds the one control that an act means, and raises its event with the handler at the bottom. */
export function* perform(drawings: readonly Drawing[], act: Act): Routine<unknown> {
  const type =
    act.act === 'press' ? (act.link ? 'Markdown' : 'Button') : act.act === 'input' ? 'Input' : 'Select'
  const controls = drawings.flatMap(controlsOf).filter(({ element }) => element.type === type)
  const meant = controls.filter(({ key, plugin }) => key === act.key && (act.plugin ?? plugin) === plugin)
  const named = `${type} ${JSON.stringify(act.key)}${act.plugin ? ` of ${act.plugin}` : ''}`
  if (meant.length > 1) {
    const places = new Set(meant.map(({ drawing }) => describeAddress(drawing.site)))
    throw new Error(
      `The ${named} is drawn ${meant.length} times, in ${[...places].join(' and ')}. Say which, or give each its own key.`,
    )
  }
  if (meant[0]) return yield* operate(meant[0], act)
  const others = controls.map(({ key, plugin }) => `${JSON.stringify(key)} of ${plugin}`)
  throw new Error(
    `No ${named} is drawn.${others.length > 0 ? ` These are: ${others.slice(0, 20).join(', ')}.` : ''}`,
  )
}

/** Gives undefined for an option or a link that is not on offer. */
export function* operate(control: Control, act: Act): Routine<unknown> {
  const { drawing, element, key, plugin } = control
  if (!isOnOffer(element.props ?? {}, act)) return undefined
  const e = { plugin, element: key, ...addressOf(drawing.site), ...detailOf(act) }
  return yield* drawing.world.call(`ui.${act.act}`, e, { bottom: arrived => handle(control, arrived) })
}

function isOnOffer({ options, pressableLinks }: Fields, act: Act): boolean {
  if (act.act === 'select') return (options as readonly Fields[]).some(({ value }) => value === act.value)
  return act.act === 'input' || !Array.isArray(pressableLinks) || pressableLinks.includes(act.link?.href)
}

function detailOf(act: Act): Fields {
  if (act.act === 'input') return { kind: act.kind ?? 'submit', value: act.text }
  if (act.act === 'select') return { value: act.value }
  return act.link ? { link: { href: act.link.href } } : {}
}

function handle({ drawing, client, element, key, plugin, handlers }: Control, e: Fields): Future | Fields {
  const { realm, functions } = handlers
  const isPress = element.type === 'Button' || element.type === 'Markdown'
  const answer = isPress ? { element: key } : { element: key, value: e.value }
  const { onPress, onLinkPress, onSelect, onInput, onSubmit } = functions
  const handler = onPress ?? onLinkPress ?? onSelect ?? (e.kind === 'change' ? onInput : onSubmit)
  if (!handler) return answer

  const args = element.type === 'Button' ? [e] : [e.link ?? e.value, e]
  if (client) return start(client.run(handler, args)).map(() => answer)
  const errand = new Errand(drawing.world.instances.find(({ name }) => name === plugin)?.origin)
  return new Invocation(realm, errand, () => answer).call(() =>
    handler(...args.map(arg => realm.importFrozen(arg))),
  )
}
