export const helper = () => 'named'

export function Named(_: unknown, surface: any) {
  return surface.elements.Text({ children: helper() })
}
