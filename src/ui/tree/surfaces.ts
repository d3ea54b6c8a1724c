import type { Surface } from '../../events/types/records.ts'

/** What a `Client` module draws with. */
export const CLIENT_ELEMENTS = ['Box', 'Text', 'Button', 'Input', 'Select', 'Link', 'Code', 'Markdown']

const EVERYWHERE = [...CLIENT_ELEMENTS, 'Progress', 'Image']

/** The elements that each surface draws. */
export const SURFACES: Readonly<Record<Surface, readonly string[]>> = {
  terminal: [...EVERYWHERE, 'Client', 'Raster'],
  desktop: [...EVERYWHERE, 'Svg', 'Client', 'Shader'],
  mobile: [...EVERYWHERE, 'Svg', 'Shader'],
  vscode: [...EVERYWHERE, 'Svg'],
}

export function isSurface(name: unknown): name is Surface {
  return typeof name === 'string' && Object.hasOwn(SURFACES, name)
}
