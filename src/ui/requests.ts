import * as v from 'valibot'
import { type Fields, isFields } from '../events/data.ts'
import { shapeError } from '../events/shape.ts'
import type { Surface } from '../events/types/records.ts'
import { COMPONENTS, type Component } from './tree/components.ts'
import { SURFACES } from './tree/surfaces.ts'

const text = v.string()
const maybeText = v.optional(text)
const cells = v.pipe(v.number(), v.minValue(0))
const key = { key: text, plugin: maybeText }

const props = v.custom<Fields>(isFields, 'The field `props` must be an object.')
const viewport = v.optional(v.looseObject({ columns: cells, rows: cells }))
const component = v.picklist(Object.keys(COMPONENTS) as Component[])
const change = { props: v.optional(props), viewport }

/** What a test or a host passes when it acts on a drawing. */
export const SHAPES = {
  site: v.object({
    surface: v.picklist(Object.keys(SURFACES) as Surface[]),
    component,
    props,
    requestId: maybeText,
    viewport,
  }),
  request: v.object({ component, requestId: maybeText, ...change }),
  change: v.object(change),
  number: v.pipe(v.number(), v.finite()),
  layout: v.object({
    bodyRows: cells,
    contentRows: cells,
    elements: v.exactOptional(v.array(v.object({ key: text, top: cells, rows: cells }))),
  }),
  window: v.object({
    isWindowFocused: v.exactOptional(v.boolean()),
    isMotionReduced: v.exactOptional(v.boolean()),
  }),
  target: v.object(key),
  press: v.object({ ...key, link: v.optional(v.object({ href: text })) }),
  input: v.object({ ...key, text, kind: v.optional(v.picklist(['change', 'submit'])) }),
  select: v.object({ ...key, value: text }),
  key: v.looseObject({ key: text }),
  pointer: v.looseObject({
    type: v.picklist(['down', 'move', 'up', 'enter', 'leave']),
    x: v.number(),
    y: v.number(),
  }),
  size: v.object({ columns: cells, rows: cells }),
  shapes: v.array(
    v.object({
      x: v.number(),
      y: v.number(),
      columns: cells,
      rows: cells,
      kind: v.picklist(['interface', 'conversation']),
    }),
  ),
}

/** `value`, once it is known to fit. `call` names what it was passed to. */
export function checked<Shape extends v.GenericSchema>(
  call: string,
  shape: Shape,
  value: unknown,
): v.InferOutput<Shape> {
  const flaw = shapeError(shape, value)
  if (flaw) throw new TypeError(`${call}: ${flaw}`)
  return v.parse(shape, value)
}
