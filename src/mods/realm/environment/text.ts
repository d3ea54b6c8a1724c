import { bytesOf } from './bytes.ts'
import { namedError } from './errors.ts'
import { borrow, type WebServices } from './services.ts'

/** How many bytes at the end begin a character and do not finish it. */
function unfinishedLength(bytes: Uint8Array): number {
  for (let length = 1; length <= 3; length++) {
    const byte = bytes.at(-length) ?? 0
    if (byte < 0x80) return 0
    if (byte >= 0xc0) return length < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? length : 0
  }
  return 0
}

function concat(first: Uint8Array, second: Uint8Array): Uint8Array {
  if (first.length === 0) return second
  const joined = new Uint8Array(first.length + second.length)
  joined.set(first)
  joined.set(second, first.length)
  return joined
}

export function textGlobals(services: WebServices): Record<string, unknown> {
  class TextEncoder {
    get encoding(): string {
      return 'utf-8'
    }

    encode(input: unknown = ''): Uint8Array {
      const text = `${input}`
      const bytes = new Uint8Array(borrow(() => services.utf8Length(text)))
      borrow(() => services.encodeUtf8(text, bytes))
      return bytes
    }

    encodeInto(input: unknown, target: Uint8Array): { read: number; written: number } {
      const text = `${input}`
      const bytes = bytesOf(target)
      return JSON.parse(borrow(() => services.encodeUtf8(text, bytes)))
    }
  }

  class TextDecoder {
    readonly #fatal: boolean
    readonly #ignoreBOM: boolean
    #unfinished = new Uint8Array()
    #atStart = true

    constructor(label: unknown = 'utf-8', options?: { fatal?: boolean; ignoreBOM?: boolean }) {
      if (!/^\s*(unicode-1-1-utf-8|utf-?8)\s*$/i.test(`${label}`)) {
        throw new RangeError(`A mod's TextDecoder reads only UTF-8, not ${label}.`)
      }
      this.#fatal = Boolean(options?.fatal)
      this.#ignoreBOM = Boolean(options?.ignoreBOM)
    }

    get encoding(): string {
      return 'utf-8'
    }

    get fatal(): boolean {
      return this.#fatal
    }

    get ignoreBOM(): boolean {
      return this.#ignoreBOM
    }

    decode(input: unknown = new Uint8Array(), options?: { stream?: boolean }): string {
      const streams = Boolean(options?.stream)
      const bytes = concat(this.#unfinished, bytesOf(input))
      const end = bytes.length - (streams ? unfinishedLength(bytes) : 0)
      const whole = bytes.subarray(0, end)
      const dropsMark = this.#atStart && !this.#ignoreBOM
      this.#unfinished = bytes.slice(end)
      this.#atStart = !streams || (this.#atStart && end === 0)
      const text = borrow(
        () => services.decodeUtf8(whole, this.#fatal),
        () => new TypeError('The bytes are not valid UTF-8.'),
      )
      return dropsMark && text.startsWith('\ufeff') ? text.slice(1) : text
    }
  }

  function atob(input: unknown): string {
    const text = `${input}`
    return borrow(
      () => services.atob(text),
      () => namedError('InvalidCharacterError', 'The string is not valid base64.'),
    )
  }

  function btoa(input: unknown): string {
    const text = `${input}`
    return borrow(
      () => services.btoa(text),
      () => namedError('InvalidCharacterError', 'The string holds a character outside Latin-1.'),
    )
  }

  return { TextEncoder, TextDecoder, atob, btoa }
}
