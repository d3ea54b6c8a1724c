// What a mod expects of `$` and of its globals, and does not get.
import type { Node } from 'oxc-parser'
import type { Plugin } from '../../config/types.ts'
import { BUDGETS } from '../../events/limits.ts'
import { METHODS } from '../../events/methods.ts'
import { nearMiss } from '../../events/near-miss.ts'
import { positionOf, type SourceFile } from '../../mods/compile/graph.ts'
import type { Analysis } from '../../mods/compile/index.ts'
import { topLevelFunction } from '../../mods/compile/scan/functions.ts'
import type { NounCall } from '../../mods/compile/scan/scanner.ts'
import { scopesOf } from '../../mods/compile/scan/scopes.ts'
import { closest, isFunction, keyOf, parentOf } from '../../mods/compile/scan/syntax.ts'
import { literalOf, memberName, memberOn } from '../estree.ts'
import { type Findings, found } from '../finding.ts'
import { isTakenForValue } from '../slips.ts'
import type { Hook } from './hook.ts'

/** Methods that the sandbox adds to those of the table. */
const MORE_METHODS = ['ui.resolve', 'session.waitUntil']
/** Methods that give their value at once. */
const IMMEDIATE = ['ui.resolve', 'clock.after', 'clock.every']

const ABSENT: Readonly<Record<string, string>> = {
  process: 'Use $.env.get, $.session.cwd or $.process.run.',
  require: 'Use import, for the files of the plugin, and $ for the rest.',
  fetch: 'Use $.http.fetch.',
  Buffer: 'Use TextEncoder, Uint8Array, atob and btoa.',
  __dirname: 'Use $.plugin.root.',
  queueMicrotask: 'Use Promise.resolve().then.',
  setImmediate: 'Use $.clock.after.',
  localStorage: 'Use $.store.',
  eval: 'Write the code out.',
  next: 'Give the hook three parameters: ($, e, next).',
  $: 'Only a hook has $, as its first parameter.',
}

export function* checkCalls({ calls, registrations }: Analysis, { manifest }: Plugin): Findings {
  const names = [...Object.keys(METHODS), ...MORE_METHODS]
  const mayHaveNouns =
    registrations.some(({ pattern }) => pattern === 'engine.create') || 'dependencies' in manifest
  for (const each of calls) {
    const { file, call, name } = each
    const at = positionOf(file, call)
    if (names.includes(name)) {
      yield* misusedCall(each)
      continue
    }
    const siblings = names.filter(known => known.startsWith(name.replace(/\..*/, '.')))
    const meant = nearMiss(name, names) ?? siblings.find(known => name.startsWith(known))
    if (siblings.length > 0 || (meant && !mayHaveNouns)) {
      yield found(
        'method-unknown',
        at,
        `There is no $.${name}, so the hook throws here.`,
        meant ? `Write $.${meant}.` : `Use one of ${siblings.join(', ')}.`,
      )
    } else if (!mayHaveNouns) {
      yield found(
        'noun-unknown',
        at,
        `$.${name} is not built in. Unless another plugin or the host adds it, the hook throws here.`,
      )
    }
  }
}

function* misusedCall({ file, call, name }: NounCall): Findings {
  const scopes = scopesOf(file.unit)
  if (METHODS[name]?.returns === 'promise' && !IMMEDIATE.includes(name) && isTakenForValue(call, scopes)) {
    yield found(
      'promise-not-awaited',
      positionOf(file, call),
      `$.${name} gives a promise, which is used here as if it were the value.`,
    )
  }
}

export function* checkWaits(hook: Hook, calls: readonly NounCall[]): Findings {
  if (hook.row && !hook.row.chunk) {
    for (const call of hook.callsOfNext.filter(each => isTakenForValue(each, hook.scopes))) {
      yield found(
        'promise-not-awaited',
        hook.at(call),
        'next gives a promise, which is used here as if it were the result.',
      )
    }
  }
  const usual = hook.pattern === 'session.end' ? BUDGETS.sessionEndMs : (hook.row?.budgetMs ?? BUDGETS.hookMs)
  const budget = hook.own === hook.registration.handler ? BUDGETS.catchMs : usual
  for (const { call } of calls.filter(
    ({ name, call }) => name === 'clock.sleep' && closest(call, isFunction) === hook.node,
  )) {
    const ms = hook.literalOf(call.arguments[0])
    if (typeof ms !== 'number' || ms < budget || hook.node.generator) continue
    yield found(
      'hook-timed-out',
      hook.at(call),
      `A sleep counts against the hook's ${budget} ms, so the hook always runs out of time.`,
      'Use $.clock.after.',
    )
  }
}

export function* checkGlobals(file: SourceFile): Findings {
  const scopes = scopesOf(file.unit)
  for (const [name, fix] of Object.entries(ABSENT)) {
    const uses = scopes
      .named(name)
      .filter(use => !scopes.resolve(use))
      .sort((a, b) => a.start - b.start)
    const [first] = uses
    // Code that asks with `typeof` knows that it may be absent.
    if (
      !first ||
      uses.some(
        use =>
          parentOf(use).type === 'UnaryExpression' &&
          file.unit.text.startsWith('typeof', parentOf(use).start),
      )
    )
      continue
    yield found(
      'global-absent',
      positionOf(file, first),
      `A mod has no \`${name}\` here, so this throws.`,
      fix,
    )
  }
  for (const call of scopes.calls) {
    const owner =
      call.callee.type === 'MemberExpression' && memberName(call.callee) === 'test'
        ? call.callee.object
        : undefined
    const binding = owner?.type === 'Identifier' ? scopes.resolve(owner) : undefined
    const value = binding?.scope.type === 'Program' ? literalOf(owner, scopes) : undefined
    if (!(value instanceof RegExp && value.global) || file.unit.text.includes('lastIndex')) continue
    yield found(
      'pattern-keeps-state',
      positionOf(file, call),
      'With the g flag, test() resumes where it last matched, so it misses every other time.',
    )
  }
}

export function* checkOptions({ files, program }: Analysis, { userConfig }: Plugin): Findings {
  const file = files.find(({ path }) => path === program.entry)
  const parameter = file && topLevelFunction({ file, local: 'register' })?.node.params[1]
  if (!file || !parameter) return
  const scopes = scopesOf(file.unit)
  const binding = parameter.type === 'Identifier' ? scopes.resolve(parameter) : undefined
  const reads: Node[] =
    parameter.type === 'ObjectPattern'
      ? parameter.properties
      : binding
        ? scopes.usesOf(binding).flatMap(use => memberOn(use) ?? [])
        : []
  for (const read of reads) {
    const key = keyOf(read) ?? memberName(read)
    if (key === undefined || Object.hasOwn(userConfig, key)) continue
    const meant = nearMiss(key, Object.keys(userConfig))
    const hasDefault =
      /^(?:Logical|Chain)Expression$/.test(parentOf(read).type) ||
      (read.type === 'Property' && read.value.type === 'AssignmentPattern')
    if (!meant && hasDefault) continue
    yield found(
      'option-undeclared',
      positionOf(file, read),
      `The manifest has no option \`${key}\`, so this is undefined.`,
      meant && `Write \`${meant}\`.`,
    )
  }
}
