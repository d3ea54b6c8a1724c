import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Fields } from '../../events/data.ts'
import type { Call, RenamedTool, ToolMapping, ToolTable } from './mapping.ts'

/** One call of a host's, as hooks see it. */
export interface Translation {
  /** One at least, with absolute paths. */
  readonly calls: readonly [Call, ...Call[]]
  /**
   * What the host must run, given each call's input as the hooks left it. That is the host's very own object
   * if nothing changed. Throws if the host cannot do exactly what the hooks asked for.
   */
  toHostInput(inputs: readonly Fields[]): Fields
}

const PATH_ARGUMENTS = ['file_path', 'path', 'notebook_path']

/** Throws for a call that cannot be read. Either throw must refuse the call. */
export function translateCall(table: ToolTable, call: Call, cwd: string): Translation {
  const mapping = Object.hasOwn(table, call.tool) ? table[call.tool] : undefined
  const [first, ...rest] = mapping ? toHookCalls(mapping, call.input, cwd) : []
  if (!mapping || !first) return { calls: [call], toHostInput: ([input = call.input]) => input }

  const calls = [first, ...rest] as const
  function toHostInput(inputs: readonly Fields[]): Fields {
    if (!mapping || isDeepStrictEqual(inputs, inputsOf(calls))) return call.input
    const wanted = inputs.map(input => withAbsolutePaths(input, path => resolve(cwd, path)))
    const input = 'split' in mapping ? mapping.join?.(wanted, call.input) : toHost(mapping, wanted[0] ?? {})
    // Translating back proves that nothing of the rewrite was lost.
    if (input && isDeepStrictEqual(inputsOf(toHookCalls(mapping, input, cwd)), wanted)) return input
    throw new Error(`A hook rewrote the call in a way that ${call.tool} cannot carry out here.`)
  }
  return { calls, toHostInput }
}

/** The names under which hooks can see the tools of a table. */
export function hookToolsOf(table: ToolTable): string[] {
  return Object.values(table).flatMap(mapping => ('split' in mapping ? mapping.tools : mapping.tool))
}

function toHookCalls(mapping: ToolMapping, input: Fields, cwd: string): Call[] {
  const calls =
    'split' in mapping ? mapping.split(input) : [{ tool: mapping.tool, input: toHooks(mapping, input) }]
  const absolute = (path: string): string => mapping.resolvePath?.(cwd, path) ?? resolve(cwd, path)
  return calls.map(each => ({ tool: each.tool, input: withAbsolutePaths(each.input, absolute) }))
}

function toHooks({ arguments: rules = {} }: RenamedTool, input: Fields): Fields {
  // A stray argument under Claude Code's name must not stand in for the one that the host will use.
  const taken = Object.values(rules).map(rule => (typeof rule === 'string' ? rule : rule.name))
  const entries = Object.entries(input).flatMap(([key, value]): [string, unknown][] => {
    const rule = Object.hasOwn(rules, key) ? rules[key] : undefined
    if (rule === undefined) return taken.includes(key) ? [] : [[key, value]]
    return [typeof rule === 'string' ? [rule, value] : [rule.name, rule.toHooks(value, input)]]
  })
  return Object.fromEntries(entries)
}

function toHost({ arguments: rules = {}, lacks = [] }: RenamedTool, input: Fields): Fields {
  const entries = Object.entries(input)
    .filter(([name]) => !lacks.includes(name))
    .map(([name, value]) => {
      const [key, rule] =
        Object.entries(rules).find(([, each]) => (typeof each === 'string' ? each : each.name) === name) ?? []
      return [key ?? name, typeof rule === 'object' ? rule.toHost(value, input) : value]
    })
  return Object.fromEntries(entries)
}

function withAbsolutePaths(input: Fields, absolute: (path: string) => string): Fields {
  const entries = Object.entries(input).map(([key, value]) => [
    key,
    PATH_ARGUMENTS.includes(key) && typeof value === 'string' ? absolute(value) : value,
  ])
  return Object.fromEntries(entries)
}

function inputsOf(calls: readonly Call[]): Fields[] {
  return calls.map(({ input }) => input)
}
