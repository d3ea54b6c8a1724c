import type { Node } from 'oxc-parser'
import { selects } from '../../../chain/patterns.ts'
import type { Fields } from '../../../events/data.ts'
import type { SourceFile } from '../graph.ts'
import { reachOf } from './hosts.ts'
import type { NounCall, Scanner } from './scanner.ts'
import { scopesOf } from './scopes.ts'
import { scanState } from './state.ts'
import { isWrittenOut, literalText, valueAt } from './syntax.ts'

/** Calls that hooks hear as another call too. */
const HEARD_AS: Readonly<Record<string, string>> = {
  'http.stream': 'http.fetch',
  'model.stream': 'model.complete',
}

const REGISTRIES = ['command', 'tool', 'agent'] as const
const MOST_REGISTERED_NAMES = 512

/** `e.uses` at `plugin.register`. Refuses the names that must be literals and are not. */
export function usesOf(scanner: Scanner, files: readonly SourceFile[]): Fields {
  const events = [...new Set(scanner.registrations.map(({ pattern }) => pattern))]
  const { state, calls: stateCalls } = scanState(scanner, files)
  const calls = sorted([...scanner.calls.flatMap(({ name }) => [name, HEARD_AS[name]]), ...stateCalls])
  const env = envOf(scanner)
  const hosts = hostsOf(scanner.calls)
  const registers = registersOf(scanner.calls, events)
  return {
    events,
    calls,
    ...(env && { env }),
    ...(state && { state }),
    ...(hosts && { hosts }),
    ...(registers && { registers }),
  }
}

function envOf(scanner: Scanner): Fields | undefined {
  const namesAt = (method: string): string[] =>
    sorted(
      named(scanner.calls, method).map(({ file, call }) => {
        const name = literalText(call.arguments[0])
        if (name === undefined) {
          scanner.refuse('scan-name', file, call, `The name given to $.${method} is not a string literal.`)
        }
        return name
      }),
    )
  return unlessEmpty({ reads: namesAt('env.get'), writes: namesAt('env.set') })
}

function hostsOf(calls: readonly NounCall[]): Fields | undefined {
  const reaches = calls.map(call => ({ name: call.name, ...reachOf(call) }))
  return unlessEmpty({
    named: sorted(reaches.map(({ host }) => host)),
    unread: sorted(reaches.filter(({ isUnread }) => isUnread).map(({ name }) => name)),
  })
}

function registersOf(calls: readonly NounCall[], events: readonly string[]): Fields | undefined {
  const hears = (event: string): boolean => events.some(pattern => selects(pattern, event))
  const lists: Record<string, string[]> = {}
  const unread: string[] = []
  for (const registry of REGISTRIES) {
    const method = `${registry}.register`
    const spelled = named(calls, method).flatMap(namesRegisteredBy)
    const names = sorted(spelled)
    const isTooLong = names.length > MOST_REGISTERED_NAMES
    // A hook that builds `$`, or that hears the call, can change a name.
    const mayRename = (spelled.length > 0 && hears('engine.create')) || (registry !== 'tool' && hears(method))
    lists[registry] = isTooLong ? [] : names
    if (isTooLong || mayRename || spelled.includes(undefined)) unread.push(method)
  }
  return unlessEmpty({ ...lists, unread: sorted(unread) })
}

/** The name and aliases that a call registers, with `undefined` for what cannot be read. */
function namesRegisteredBy({ file, call }: NounCall): (string | undefined)[] {
  const scopes = scopesOf(file.unit)
  const nameIn = (node: Node | null | undefined): string | undefined => {
    const text = literalText(scopes.throughConstant(node))
    return text?.startsWith('/') ? undefined : text
  }
  const [written] = call.arguments
  const options = scopes.throughConstant(written)
  const aliases = valueAt(options, 'aliases')
  const list = scopes.throughConstant(aliases)
  const isOpen = !isWrittenOut(written) || (aliases !== undefined && aliases.type !== 'ArrayExpression')
  return [
    nameIn(valueAt(options, 'name')),
    ...(list?.type === 'ArrayExpression' ? list.elements.map(nameIn) : []),
    ...(isOpen ? [undefined] : []),
  ]
}

function named(calls: readonly NounCall[], method: string): NounCall[] {
  return calls.filter(({ name }) => name === method)
}

function sorted(names: readonly (string | undefined)[]): string[] {
  return [...new Set(names.filter(name => name !== undefined))].sort()
}

function unlessEmpty(lists: Record<string, string[]>): Fields | undefined {
  return Object.values(lists).some(list => list.length) ? lists : undefined
}
