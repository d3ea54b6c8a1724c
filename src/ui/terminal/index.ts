export { renderTree } from './render.ts'
export type { Area, Draft, Rendering, RenderOptions } from './types.ts'
export { type Window, windowOf } from './window.ts'
