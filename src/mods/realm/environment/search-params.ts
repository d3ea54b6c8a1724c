import { borrow, type WebServices } from './services.ts'

type Pair = readonly [name: string, value: string]

/** The class, and the two private doors through which a `URL` keeps its own instance in step. */
interface SearchParamsKit {
  readonly URLSearchParams: new (init?: unknown) => object
  follow(params: object, onChange: (query: string) => void): object
  refill(params: object, query: string): void
}

function toPair(entry: Iterable<unknown>): Pair {
  const items = [...entry]
  if (items.length !== 2) throw new TypeError('Each query pair must be a name and a value.')
  return [`${items[0]}`, `${items[1]}`]
}

function matching(name: unknown, value?: unknown): (pair: Pair) => boolean {
  return pair => pair[0] === `${name}` && (value === undefined || pair[1] === `${value}`)
}

export function defineSearchParams(services: WebServices): SearchParamsKit {
  const parse = (query: string): Pair[] => JSON.parse(borrow(() => services.parseQuery(query)))

  function pairsOf(init: unknown): Pair[] {
    if (typeof init !== 'object' || init === null) return parse(`${init}`)
    return Array.from(Symbol.iterator in init ? (init as Iterable<Pair>) : Object.entries(init), toPair)
  }

  let kit!: SearchParamsKit

  class URLSearchParams {
    #pairs: Pair[]
    #onChange: ((query: string) => void) | undefined

    static {
      kit = {
        URLSearchParams,
        follow(params: URLSearchParams, onChange): object {
          params.#onChange = onChange
          return params
        },
        refill(params: URLSearchParams, query): void {
          params.#pairs = parse(query)
        },
      }
    }

    constructor(init: unknown = '') {
      this.#pairs = pairsOf(init)
    }

    get size(): number {
      return this.#pairs.length
    }

    get [Symbol.toStringTag](): string {
      return 'URLSearchParams'
    }

    get(name: unknown): string | null {
      return this.#pairs.find(matching(name))?.[1] ?? null
    }

    getAll(name: unknown): string[] {
      return this.#pairs.filter(matching(name)).map(pair => pair[1])
    }

    has(name: unknown, value?: unknown): boolean {
      return this.#pairs.some(matching(name, value))
    }

    append(name: unknown, value: unknown): void {
      this.#pairs.push(toPair([name, value]))
      this.#update(this.#pairs)
    }

    set(name: unknown, value: unknown): void {
      const matches = matching(name)
      const first = this.#pairs.findIndex(matches)
      const others = this.#pairs.filter(pair => !matches(pair))
      this.#update(others.toSpliced(first < 0 ? others.length : first, 0, toPair([name, value])))
    }

    delete(name: unknown, value?: unknown): void {
      const matches = matching(name, value)
      this.#update(this.#pairs.filter(pair => !matches(pair)))
    }

    sort(): void {
      this.#update(this.#pairs.toSorted(([a], [b]) => Number(a > b) - Number(a < b)))
    }

    forEach(callback: (value: string, name: string, params: this) => void, thisArg?: unknown): void {
      for (const [name, value] of this) callback.call(thisArg, value, name, this)
    }

    *entries(): Generator<Pair> {
      // By index, so that changes made while iterating are seen.
      for (let index = 0; index < this.#pairs.length; index++) yield [...(this.#pairs[index] as Pair)]
    }

    *keys(): Generator<string> {
      for (const [name] of this) yield name
    }

    *values(): Generator<string> {
      for (const [, value] of this) yield value
    }

    [Symbol.iterator](): Generator<Pair> {
      return this.entries()
    }

    toString(): string {
      const pairs = JSON.stringify(this.#pairs)
      return borrow(() => services.formatQuery(pairs))
    }

    #update(pairs: Pair[]): void {
      this.#pairs = pairs
      this.#onChange?.(this.toString())
    }
  }

  return kit
}
