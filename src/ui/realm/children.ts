/** One list, with numbers as text and without the values that conditions leave behind. */
export function flatten(children: unknown): unknown[] {
  return [children]
    .flat(Number.POSITIVE_INFINITY)
    .filter(child => child != null && typeof child !== 'boolean')
    .map(child => (typeof child === 'number' ? String(child) : child))
}
