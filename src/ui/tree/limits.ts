export const UI_LIMITS = {
  depth: 32,
  nodes: 20_000,
  /** Of the text in one drawing, of a `Client`'s tree and props, and of a post. */
  characters: 100_000,
  cells: 10_000,
  options: 64,
  hrefCharacters: 2048,
  svgCharacters: 131_072,
  imageBytes: 2 * 1024 * 1024,
} as const
