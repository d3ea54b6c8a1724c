import { deserialize, serialize } from 'node:v8'

/**
 * A frame is a zero byte, a one, a 32-bit length and a serialized value. The zero carries nothing, so a
 * reader that sleeps under a time limit can wait for that byte alone and lose no data if it is cut off.
 */
const HEAD_BYTES = 6
const MARK = 1

export function encodeFrame(value: unknown): Buffer {
  const body = serialize(value)
  const frame = Buffer.allocUnsafe(HEAD_BYTES + body.length)
  frame[0] = 0
  frame[1] = MARK
  frame.writeUInt32LE(body.length, 2)
  body.copy(frame, HEAD_BYTES)
  return frame
}

export class FrameDecoder {
  #parts: Buffer[] = []
  #held = 0
  #needed = 0

  /** True between frames. */
  get isEmpty(): boolean {
    return this.#held === 0
  }

  /** The values that `bytes` completes. It may keep `bytes`. */
  push(bytes: Buffer): unknown[] {
    this.#parts.push(bytes)
    this.#held += bytes.length
    if (this.#held < this.#needed) return []

    const data = this.#parts.length === 1 ? bytes : Buffer.concat(this.#parts)
    const values: unknown[] = []
    let at = 0
    for (;;) {
      const isRung = data[at] === 0
      const start = at + HEAD_BYTES - (isRung ? 0 : 1)
      const end = start > data.length ? start : start + data.readUInt32LE(start - 4)
      this.#needed = end - at
      if (end > data.length) break
      if (data[start - 5] !== MARK) throw new Error('The stream between host and sandbox is out of step.')
      values.push(deserialize(data.subarray(start, end)))
      at = end
    }
    this.#held = data.length - at
    this.#parts = this.#held > 0 ? [data.subarray(at)] : []
    return values
  }
}
