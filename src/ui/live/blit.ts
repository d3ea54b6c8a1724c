import type { Fields } from '../../events/data.ts'
import { elementsOf, mapTree } from '../tree/element.ts'
import { SURFACES } from '../tree/surfaces.ts'
import { treeFlaw } from '../tree/validate.ts'
import type { View } from './view.ts'

/** `$.ui.blit`: swaps the cells of a `Raster` or the source of an `Image`, without a redraw. */
export function blit(
  views: Iterable<View>,
  plugin: string,
  { requestId, key, cells, source, columns, rows }: Fields,
): Fields {
  const [stamp, change] =
    cells === undefined ? (['image', { source }] as const) : (['raster', { cells }] as const)
  for (const { drawing, pacer } of views) {
    const { site, tree } = drawing
    if (site.requestId !== requestId) continue
    const old = elementsOf(tree).find(one => one[stamp]?.plugin === plugin && one.props?.key === key)
    if (!old?.props) continue
    if (site.surface !== 'terminal') return { deny: 'Only the terminal repaints in place.' }
    if ((columns ?? old.props.columns) !== old.props.columns || (rows ?? old.props.rows) !== old.props.rows) {
      return {
        deny: `It is mounted at ${old.props.columns} by ${old.props.rows} cells. Another size takes a redraw.`,
      }
    }
    const painted = { ...old, props: { ...old.props, ...change } }
    const flaw = treeFlaw(painted, { component: site.component, elements: SURFACES.terminal })
    if (flaw) return { deny: flaw }
    drawing.tree = mapTree(tree, one => (one === old ? painted : one))
    pacer.wake()
    return {}
  }
  return { deny: `This plugin has no ${stamp} ${JSON.stringify(key)} mounted in ${requestId}.` }
}
