/** Stands in an expected value for every value that passes its test. */
export class AsymmetricMatcher {
  readonly text: string
  readonly accepts: (value: unknown) => boolean

  constructor(text: string, accepts: (value: unknown) => boolean) {
    this.text = text
    this.accepts = accepts
  }
}
