/** Mods have no `DOMException`. Where the web throws one, they get an `Error` of the same name. */
export function namedError(name: string, message: string): Error {
  return Object.defineProperty(new Error(message), 'name', {
    value: name,
    writable: true,
    configurable: true,
  })
}
