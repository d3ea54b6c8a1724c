interface Address {
  readonly plugin: string
  readonly key: string
  readonly id?: string
}

interface Atom {
  readonly ref: Address
  readonly initial: unknown
  readonly shape?: string
}

interface Derived {
  readonly sources: readonly Source[]
  readonly compute: (...values: unknown[]) => unknown
}

type Source = Address | Atom | Derived

interface Reading {
  readonly value: unknown
  readonly version: number
}

interface StateCalls {
  readonly state: {
    get(ref: Address): Promise<Reading>
    set(ref: Address, value: unknown, options: object): Promise<{ readonly isSet: boolean }>
  }
}

/** `update` goes on while other writes beat it. This ends it when a hook turns every write away. */
const MOST_IDLE_TRIES = 64

/** What the module `claude-code` exports at run time. */
export function stateHelpers(): object {
  const computed = new WeakMap<Derived, { readonly stamp: string; readonly value: unknown }>()

  async function readHeld($: StateCalls, source: Address | Atom): Promise<Reading> {
    if (!('ref' in source)) return $.state.get(source)
    const { value, version } = await $.state.get(source.ref)
    if (source.shape === undefined) return { value: value === undefined ? source.initial : value, version }
    const shaped = value as { readonly shape?: string; readonly value?: unknown } | undefined
    return { value: shaped?.shape === source.shape ? shaped.value : source.initial, version }
  }

  /** The stamp changes whenever anything that the value comes from does. */
  async function readStamped($: StateCalls, source: Source): Promise<{ stamp: string; value: unknown }> {
    if (!('sources' in source)) {
      const { value, version } = await readHeld($, source)
      return { value, stamp: String(version) }
    }
    const parts = await Promise.all(source.sources.map(one => readStamped($, one)))
    const stamp = `(${parts.map(part => part.stamp).join()})`
    let known = computed.get(source)
    if (known?.stamp !== stamp) {
      known = { stamp, value: source.compute(...parts.map(part => part.value)) }
      computed.set(source, known)
    }
    return known
  }

  return Object.freeze({
    atom: (ref: Address, initial: unknown, options?: { readonly shape: string }): Atom =>
      Object.freeze({ ref: Object.freeze({ ...ref }), initial, ...(options && { shape: options.shape }) }),

    derive: (sources: readonly Source[], compute: Derived['compute']): Derived =>
      Object.freeze({ sources: Object.freeze([...sources]), compute }),

    memberOf(family: Address | Atom, { requestId: id }: { readonly requestId: string }): Address | Atom {
      return Object.freeze('ref' in family ? { ...family, ref: { ...family.ref, id } } : { ...family, id })
    },

    read: async ($: StateCalls, source: Source): Promise<unknown> => (await readStamped($, source)).value,

    async update(
      $: StateCalls,
      target: Address | Atom,
      change: (value: unknown) => unknown,
      options?: object,
    ) {
      const { ref, shape } = 'ref' in target ? target : { ref: target, shape: undefined }
      const tried = new Set<number>()
      for (let tries = 0; tries - tried.size < MOST_IDLE_TRIES; tries++) {
        const held = await readHeld($, target)
        tried.add(held.version)
        const value = change(held.value)
        const stored = shape === undefined ? value : { shape, value }
        if ((await $.state.set(ref, stored, { ...options, ifVersion: held.version })).isSet) return value
      }
      throw new Error(`The write of ${ref.plugin}'s ${ref.key} never landed.`)
    },
  })
}
