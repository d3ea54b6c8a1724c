import { ContractError } from '../../chain/failure.ts'
import { isFields } from '../../events/data.ts'
import { isUnchanged } from '../../mods/copy.ts'
import type { Codec } from '../../mods/sandbox/service.ts'
import type { RenderSite } from '../site.ts'
import { isComponent } from '../tree/components.ts'
import type { UiElement } from '../tree/element.ts'
import { isSurface, SURFACES } from '../tree/surfaces.ts'
import { treeFlaw } from '../tree/validate.ts'
import { Frame, frameOf } from './frame.ts'
import { Sealer } from './seal.ts'

/** Each hook's tree is judged as it leaves, so a bad one costs only the hook that drew it. */
export const RENDER_CODEC: Codec = {
  import: (tree, { realm }) => realm.import(tree),

  export(value, instance, turn) {
    const { input, lastCall } = turn.visit
    const beneath = lastCall?.result.value
    if (value === undefined || isUnchanged(value, beneath)) return value && beneath
    if (!isFields(value) || typeof value.type !== 'string')
      throw new ContractError('It returned something that is not an element.')
    const site = input as unknown as RenderSite
    if (!isSurface(site.surface))
      throw new ContractError(`It was asked to draw on ${site.surface}, which is no surface.`)

    const frame = frameOf(turn) ?? frameless(turn.visit.descent.dispatch, site)
    const tree = new Sealer(frame, instance).seal(value) as UiElement
    const component = isComponent(site.component) ? site.component : 'Pane'
    const flaw = treeFlaw(tree, { component, elements: SURFACES[site.surface] })
    if (flaw) {
      frame.refusals.push(`${instance.name} returned a tree that cannot be drawn: ${flaw}`)
      throw new ContractError(`It returned a tree that cannot be drawn: ${flaw}`, 'ui-tree-refused')
    }
    const startsPart = (tree.type === 'Box' || tree.type === 'Text') && !tree.part
    return startsPart ? { ...tree, part: { plugin: instance.name } } : tree
  },
}

const strays = new WeakMap<object, Frame>()

/** A host may raise `ui.render` like any event. Its hooks share a frame that nothing presses. */
function frameless(dispatch: object, site: RenderSite): Frame {
  const frame = strays.get(dispatch) ?? new Frame(site)
  strays.set(dispatch, frame)
  return frame
}
