import { defineSearchParams } from './search-params.ts'
import { borrow, URL_PARTS, type UrlPart, type UrlParts, type WebServices } from './services.ts'

export function urlGlobals(services: WebServices): Record<string, unknown> {
  const { URLSearchParams, follow, refill } = defineSearchParams(services)

  function partsFrom(input: string, service: () => string): UrlParts {
    return JSON.parse(borrow(service, () => new TypeError(`Invalid URL: ${JSON.stringify(input)}`)))
  }

  class URL {
    #parts: UrlParts
    #searchParams: InstanceType<typeof URLSearchParams> | undefined

    static {
      for (const part of URL_PARTS) {
        Object.defineProperty(URL.prototype, part, {
          configurable: true,
          enumerable: true,
          get(this: URL): string {
            return this.#parts[part]
          },
          set(this: URL, value: unknown): void {
            if (part === 'origin') return
            this.#edit(part, `${value}`)
            if (this.#searchParams && (part === 'search' || part === 'href')) {
              refill(this.#searchParams, this.#parts.search)
            }
          },
        })
      }
    }

    static parse(input: unknown, base?: unknown): URL | null {
      try {
        return new URL(input, base)
      } catch {
        return null
      }
    }

    static canParse(input: unknown, base?: unknown): boolean {
      return URL.parse(input, base) !== null
    }

    constructor(input: unknown, base?: unknown) {
      const text = `${input}`
      const baseText = base === undefined ? undefined : `${base}`
      this.#parts = partsFrom(text, () => services.parseUrl(text, baseText))
    }

    get searchParams(): InstanceType<typeof URLSearchParams> {
      this.#searchParams ??= follow(new URLSearchParams(this.#parts.search), query =>
        this.#edit('search', query),
      )
      return this.#searchParams
    }

    get [Symbol.toStringTag](): string {
      return 'URL'
    }

    toString(): string {
      return this.#parts.href
    }

    toJSON(): string {
      return this.#parts.href
    }

    #edit(part: UrlPart, value: string): void {
      this.#parts = partsFrom(value, () => services.editUrl(this.#parts.href, part, value))
    }
  }

  return { URL, URLSearchParams }
}
