const OWNER = { plugin: 'subject' }
const STAMPS = {
  ...Object.fromEntries(
    ['Button', 'Input', 'Select'].map(type => [type, { press: { ...OWNER, handle: 1 } }]),
  ),
  Client: { client: OWNER },
}

/** An element as a view holds it. */
export function element(type, props = {}, ...children) {
  return { type, props, children, ...STAMPS[type] }
}

/** A Raster of `characters`, in the terminal's own colors. */
export function raster(columns, characters) {
  const numbers = characters.flatMap(character => [character.charCodeAt(0), 0x01000000, 0x01000000])
  const cells = Buffer.from(Uint32Array.from(numbers).buffer).toString('base64')
  return element('Raster', { key: 'it', columns, rows: characters.length / columns, cells })
}
