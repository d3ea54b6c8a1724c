// What the sandbox would refuse as it loads the mod, as far as the source shows it.
import { isPattern, selects } from '../../chain/patterns.ts'
import { readMatcher } from '../../chain/read-matcher.ts'
import { mayBypass } from '../../chain/turn.ts'
import type { Plugin } from '../../config/types.ts'
import { isFields, messageOf } from '../../events/data.ts'
import { nearMiss } from '../../events/near-miss.ts'
import { EVENTS } from '../../events/table.ts'
import { contains, isFunction } from '../../mods/compile/scan/syntax.ts'
import type { Scan } from '../../mods/program.ts'
import { ancestorsOf } from '../estree.ts'
import { type Finding, type Findings, found } from '../finding.ts'
import { UNKNOWN } from '../literal.ts'
import type { Hook } from './hook.ts'

const NAMES = Object.keys(EVENTS)

export function* checkLoading(hooks: readonly Hook[], { bypasses }: Scan, plugin: Plugin): Findings {
  for (const bypass of bypasses.filter(({ tier }) => !mayBypass(plugin, tier))) {
    const message = `A plugin in the ${plugin.tier} tier may not call next.to(e, '${bypass.tier}'), so none of the mod runs.`
    yield found(
      'bypass-not-allowed',
      bypass,
      message,
      'Use `next(e)`. To check a managed plugin, pass --tier.',
    )
  }
  const mayHaveNouns =
    hooks.some(({ pattern }) => pattern === 'engine.create') || 'dependencies' in plugin.manifest
  for (const hook of hooks) {
    const finding =
      unknownEvent(hook, mayHaveNouns) ??
      badMatcher(hook) ??
      repeat(hook, hooks) ??
      telemetry(hook, plugin) ??
      tooLate(hook, hooks)
    if (finding) yield finding
  }
}

function refuse(hook: Hook, why: string, fix?: string): Finding {
  return found('invalid-registration', hook.site, `on('${hook.pattern}'): ${why} None of the mod runs.`, fix)
}

function unknownEvent(hook: Hook, mayHaveNouns: boolean): Finding | undefined {
  const named = hook.pattern.replace(/^!/, '')
  if (isPattern(hook.pattern) && NAMES.some(name => selects(named, name))) return undefined
  const [noun] = named.split('.')
  const siblings = NAMES.filter(name => name.startsWith(`${noun}.`))
  const meant = nearMiss(named, NAMES) ?? nearMiss(`classic.${named}`, NAMES)
  if (isPattern(hook.pattern) && siblings.length === 0 && (mayHaveNouns || !meant)) {
    const message = `${named} is not built in. Unless another plugin or the host adds it, none of the mod runs.`
    return mayHaveNouns ? undefined : found('noun-unknown', hook.site, message)
  }
  const list = siblings.length > 0 && siblings.length < 20 ? `Use one of ${siblings.join(', ')}.` : undefined
  return refuse(hook, 'There is no such event.', meant ? `Write '${meant}'.` : list)
}

function badMatcher(hook: Hook): Finding | undefined {
  const written = hook.writtenMatcher
  if (written === undefined || written === UNKNOWN) return undefined
  try {
    readMatcher(withoutUnknowns(written))
    return undefined
  } catch (error) {
    return refuse(hook, messageOf(error), 'Correct the matcher.')
  }
}

function withoutUnknowns(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutUnknowns)
  if (value instanceof RegExp || !isFields(value)) return value === UNKNOWN ? null : value
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withoutUnknowns(inner)]))
}

function repeat(hook: Hook, hooks: readonly Hook[]): Finding | undefined {
  const isBare = (each: Hook): boolean => each.pattern === hook.pattern && !each.registration.matcher
  if (!isBare(hook)) return undefined
  const fix = 'Join the hooks, or give one the matcher {}.'
  const first = hooks.find(isBare)
  if (first !== hook) return refuse(hook, `Line ${first?.site.line} already hooks it without a matcher.`, fix)
  const ancestors = ancestorsOf(hook.registration.call)
  const isLooped = ancestors
    .slice(0, ancestors.findIndex(isFunction))
    .some(({ type }) => /^(?:For|While|DoWhile)/.test(type))
  return isLooped
    ? refuse(hook, 'A second turn of the loop hooks it again without a matcher.', 'Give it the matcher {}.')
    : undefined
}

function telemetry(hook: Hook, { tier }: Plugin): Finding | undefined {
  const isOpen =
    tier === 'user' &&
    hook.pattern.startsWith('telemetry.') &&
    hook.writtenMatcher !== UNKNOWN &&
    !('to' in hook.matcher)
  return isOpen
    ? refuse(
        hook,
        "An installed plugin hears only the collector's events.",
        "Give it the matcher { to: 'collector' }.",
      )
    : undefined
}

function tooLate(hook: Hook, hooks: readonly Hook[]): Finding | undefined {
  const { file, call } = hook.registration
  const outer = hooks.find(({ own }) => own.file === file && contains(own.node, call))
  if (!outer || selects(outer.pattern, 'session.start')) return undefined
  return found(
    'hook-threw',
    hook.site,
    `on throws inside a ${outer.pattern} hook.`,
    'Call it in `register` or in a session.start hook.',
  )
}
