import { isDeepStrictEqual } from 'node:util'
import type { SettingsLayer } from '../config/types.ts'
import { type Fields, isFields } from '../events/data.ts'
import type { Answers } from './answers.ts'
import type { SessionFacts } from './facts.ts'

export function settingsAnswers(facts: SessionFacts): Answers {
  const read = (source: string | undefined): Fields =>
    facts.layers
      .filter(layer => source === undefined || sourceOf(layer) === source)
      .map(layer => layer.settings)
      .reduce(mergeFields, {})

  return {
    'settings.read': ({ source }) => read(source),
    'stamp.layers': e => ({
      layers: [...new Set(facts.layers.map(sourceOf))]
        .filter(source => e.source === undefined || source === e.source)
        .map(source => ({ source, settings: read(source) })),
    }),
  }
}

function sourceOf({ kind }: SettingsLayer): string {
  return kind === 'managed' ? 'policy' : kind
}

function mergeFields(weak: Fields, strong: Fields): Fields {
  const merged = new Map(Object.entries(weak))
  for (const [key, value] of Object.entries(strong)) merged.set(key, merge(merged.get(key), value))
  return Object.fromEntries(merged)
}

/** Objects merge, lists join, and anything else is replaced. */
function merge(weak: unknown, strong: unknown): unknown {
  if (isFields(weak) && isFields(strong)) return mergeFields(weak, strong)
  if (!Array.isArray(weak) || !Array.isArray(strong)) return strong
  return [...weak, ...strong.filter(item => !weak.some(other => isDeepStrictEqual(item, other)))]
}
