import { isAbsolute, relative, sep } from 'node:path'

/** `path` as seen from `folder`, with forward slashes. Undefined when it is outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const steps = relative(folder, path)
  return isAbsolute(steps) || steps.split(sep)[0] === '..' ? undefined : withSlashes(steps)
}

export function withSlashes(path: string): string {
  return path.replaceAll(sep, '/')
}
