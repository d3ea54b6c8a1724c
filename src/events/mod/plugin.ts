import * as v from 'valibot'
import type { Fields } from '../data.ts'
import type { PluginTier } from '../origin.ts'
import type { PluginUses } from '../types/records.ts'
import { fields, maybe, maybeString, string, typed } from './fields.ts'
import { DENY, engineEvent, refusable, refusesWith, VALUE_OR_DENY } from './rows.ts'

export const PLUGIN_EVENTS = {
  'engine.create': engineEvent({
    summary: 'Builds `$`. A hook adds nouns to what `next` gives it, or withholds them.',
    servedBy: 'hookchain',
    open: { plugins: typed<readonly string[]>() },
    result: fields,
  }),
  'plugin.register': engineEvent({
    summary: 'Another plugin is about to load.',
    servedBy: 'hookchain',
    pinned: {
      name: string,
      tier: typed<PluginTier>(),
      root: string,
      provenance: string,
      uses: typed<PluginUses>(),
    },
    restored: {
      version: maybeString,
      requiredByOrganization: maybe<true>(),
      unread: typed<readonly string[]>(),
      hosts: typed<Fields>(),
    },
    open: { provides: typed<Readonly<Record<string, readonly unknown[]>>>() },
    result: refusable('refuse', { allow: v.literal(true) }),
    refusal: refusesWith('refuse'),
  }),
  'telemetry.log': engineEvent({
    summary: 'A telemetry record is about to be logged.',
    servedBy: 'host',
    restored: { to: typed<'anthropic' | 'collector'>() },
    open: { event: string, props: maybe<Fields>(), attributes: maybe<Fields>(), loggedAt: maybe<string>() },
    result: VALUE_OR_DENY,
    refusal: DENY,
  }),
  'telemetry.mark': engineEvent({
    summary: 'A feature reports how it went.',
    servedBy: 'nobody',
    restored: {
      feature: string,
      kind: typed<'ok' | 'sad' | 'bad'>(),
      reason: maybeString,
      props: maybe<Fields>(),
    },
    result: VALUE_OR_DENY,
    refusal: DENY,
  }),
}
