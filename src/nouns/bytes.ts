import { isUtf8 } from 'node:buffer'
import { MAX_BYTES, MAX_BYTES_TEXT } from './limits.ts'

/** Bytes as hooks see them: always a text, with the bytes beside it when the text cannot hold them. */
export interface Content {
  readonly text: string
  readonly base64?: string | undefined
}

export function toContent(bytes: Buffer): Content {
  const text = bytes.toString()
  return isUtf8(bytes) ? { text } : { text, base64: bytes.toString('base64') }
}

/** Refuses content whose text was rewritten alone, since the old bytes would slip past that hook. */
export function fromContent({ text, base64 }: Content): Buffer {
  const bytes = base64 === undefined ? Buffer.from(text) : Buffer.from(base64, 'base64')
  if (base64 !== undefined && bytes.toString() !== text) {
    throw new Error('A hook changed the text but not its `base64`. Pass the text alone, or change both.')
  }
  checkSize('The content', bytes.length)
  return bytes
}

export function checkSize(what: string, bytes: number): void {
  if (bytes > MAX_BYTES) throw new Error(`${what} is over the limit of ${MAX_BYTES_TEXT}.`)
}
