import * as v from 'valibot'
import type { Element, Sender, Surface, Viewport } from '../types/records.ts'
import { boolean, fields, maybe, maybeString, number, string, stringOrNull, typed } from './fields.ts'
import { DENY, engineEvent } from './rows.ts'

const surface = typed<Surface>()
const origin = typed<Sender>()
const site = { component: string, requestId: string }
const control = { plugin: string, element: string, surface, ...site }
const client = { surface, element: string, module: string, ...site }
const nothing = v.object({})
const mayDeny = v.object({ deny: maybeString })
const entered = v.object({ element: string, value: string })

// The surface checks the rest of the tree when it draws it.
const element: v.GenericSchema = v.object({ type: string })

export const UI_EVENTS = {
  'ui.render': engineEvent({
    summary: 'Draws one component as a tree of elements.',
    servedBy: 'hookchain',
    isOwned: true,
    pinned: { surface, ...site, plugin: maybeString, viewport: maybe<Viewport>() },
    open: { props: fields },
    result: element as v.GenericSchema<Element>,
  }),
  'ui.resolve': engineEvent({
    summary: 'Gives the elements that a surface can draw.',
    servedBy: 'hookchain',
    pinned: { surface, component: string },
    result: fields,
  }),
  'ui.press': engineEvent({
    summary: 'A button or link is pressed.',
    servedBy: 'hookchain',
    isOwned: true,
    pinned: control,
    open: { link: maybe<{ href: string }>() },
    result: v.object({ element: string }),
  }),
  'ui.input': engineEvent({
    summary: 'A text field is changed or submitted.',
    servedBy: 'hookchain',
    isOwned: true,
    pinned: { ...control, kind: typed<'change' | 'submit'>() },
    open: { value: string },
    result: entered,
  }),
  'ui.select': engineEvent({
    summary: 'An option is picked.',
    servedBy: 'hookchain',
    isOwned: true,
    pinned: control,
    open: { value: string },
    result: entered,
  }),
  'ui.message': engineEvent({
    summary: 'A `Client` posts data to its plugin.',
    servedBy: 'hookchain',
    pinned: client,
    open: { data: typed<unknown>() },
    result: v.object({ props: maybe<unknown>() }),
  }),
  'ui.fault': engineEvent({
    summary: 'A `Client` has failed.',
    servedBy: 'hookchain',
    restored: { ...client, phase: typed<'load' | 'render' | 'run'>(), reason: string },
    result: nothing,
  }),
  'ui.pointer': engineEvent({
    summary: 'The backdrop is clicked.',
    servedBy: 'host',
    restored: { surface, ...site, scene: string, type: typed<'click'>(), x: number, y: number },
    result: nothing,
  }),
  'ui.scroll': engineEvent({
    summary: 'A pane or the band above the prompt is about to scroll.',
    servedBy: 'hookchain',
    restored: {
      ...site,
      by: number,
      bodyRows: number,
      contentRows: number,
      origin,
      pointer: maybe<{ column: number; row: number }>(),
    },
    open: { offset: number },
    result: mayDeny,
    refusal: DENY,
  }),
  'ui.focus': engineEvent({
    summary: 'The focus is about to move to an element.',
    servedBy: 'hookchain',
    isOwned: true,
    restored: { ...site, plugin: maybeString, origin },
    open: { element: maybeString },
    result: mayDeny,
    refusal: DENY,
  }),
  'ui.key': engineEvent({
    summary: 'A key is pressed in a pane, the band or the prompt.',
    servedBy: 'hookchain',
    isOwned: true,
    restored: {
      ...site,
      plugin: maybeString,
      key: string,
      ctrl: maybe<true>(),
      shift: maybe<true>(),
      meta: maybe<true>(),
    },
    open: { action: maybeString },
    result: nothing,
  }),
  'ui.tip': engineEvent({
    summary: 'Picks the tip to show during a wait.',
    servedBy: 'host',
    restored: {
      candidates: typed<readonly { id: string; source: string; priority: number; label?: string }[]>(),
    },
    result: v.object({ id: stringOrNull, text: maybeString, label: maybeString }),
  }),
  'ui.offer': engineEvent({
    summary: 'Decides whether a hint or an advertisement is shown.',
    servedBy: 'host',
    restored: {
      kind: typed<'upsell' | 'hint' | 'suggestion'>(),
      place: typed<'toast' | 'prompt'>(),
      id: string,
    },
    result: v.object({ isShown: boolean }),
  }),
}
