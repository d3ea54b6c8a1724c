import type { Fields } from '../../events/data.ts'
import type { Viewport } from '../../events/types/records.ts'
import type { Component } from '../tree/components.ts'

const USUAL_SIZE: Viewport = { columns: 80, rows: 24 }

/** The props that hooks count on at the sites that exist for mods alone. A host gives those of its own components. */
export function defaultProps(component: Component, { columns, rows }: Viewport = USUAL_SIZE): Fields {
  const body = { isFocused: false, bodyColumns: columns, scroll: { offset: 0, bodyRows: rows }, view: {} }
  if (component === 'Pane') return { ...body, placement: 'inline' }
  if (component !== 'AbovePrompt') return {}
  return { ...body, hasSurvey: false, isCollapsed: false, isWorking: false, maxRows: rows }
}
