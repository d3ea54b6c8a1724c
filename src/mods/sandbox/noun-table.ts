import type { Instance } from './instance.ts'

export interface NounMethod {
  readonly streams: boolean
  /** The provider's function, when a plugin added the noun. */
  readonly run?: (...args: unknown[]) => unknown
}

export interface Noun {
  readonly methods: ReadonlyMap<string, NounMethod>
  readonly provider?: Instance
  /** The user plugin from which a managed one took the name. */
  readonly takenFrom?: Instance | undefined
  readonly withheldBy?: string
}

/** What `$` holds. */
export type NounTable = Readonly<Record<string, Noun>>

const PLAIN: NounMethod = { streams: false }

/** A table of the methods named `noun.method`, added to `base`. */
export function nounTable(names: readonly string[], base: NounTable = {}): NounTable {
  const added: Record<string, { methods: Map<string, NounMethod> }> = {}
  for (const name of names) {
    const [noun, method] = splitName(name)
    added[noun] ??= { methods: new Map(base[noun]?.methods) }
    added[noun].methods.set(method, PLAIN)
  }
  return Object.assign(Object.create(null), base, added)
}

export function splitName(name: string): [noun: string, method: string] {
  const dot = name.indexOf('.')
  return [name.slice(0, dot), name.slice(dot + 1)]
}
