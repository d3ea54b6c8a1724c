/** Keeps the most recently used values, up to a total length of their keys. */
export class TextCache<Value> {
  readonly #values = new Map<string, Value>()
  #room: number

  constructor(characters: number) {
    this.#room = characters
  }

  get(key: string, make: () => Value): Value {
    const value = this.#values.get(key) ?? make()
    if (!this.#values.delete(key)) this.#room -= key.length
    this.#values.set(key, value)
    for (const oldest of this.#values.keys()) {
      if (this.#room >= 0) break
      this.#values.delete(oldest)
      this.#room += oldest.length
    }
    return value
  }
}
