import { readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, relative, resolve } from 'node:path'
import { messageOf } from '../../events/data.ts'
import { LIMITS } from '../../events/limits.ts'
import { pathWithin, withSlashes } from '../../system/paths.ts'
import { positionOf } from './graph.ts'
import type { Refusals } from './refusals.ts'
import type { NounCall } from './scan/scanner.ts'
import { literalText } from './scan/syntax.ts'

interface Binary {
  readonly path: string
  readonly base64: string
  /** Changes whenever the file does. */
  readonly stamp: string
}

/** Reads the file of each `$.wasm.compile('./name.wasm')`. */
export function readBinaries(
  root: string,
  calls: readonly NounCall[],
  refusals: Refusals,
): Record<string, Binary> {
  const binaries = new Map<string, Binary>()
  for (const { file, call, name } of calls) {
    const written = name === 'wasm.compile' ? literalText(call.arguments[0]) : undefined
    if (written === undefined) continue
    try {
      const binary = readBinary(root, resolve(dirname(file.path), written))
      const other = binaries.get(written)?.path ?? binary.path
      if (other !== binary.path) throw new Error(`elsewhere in the mod the same text means ${other}`)
      binaries.set(written, binary)
    } catch (error) {
      refusals.add(
        'source-unreadable',
        positionOf(file, call),
        `'${written}' cannot be read: ${messageOf(error)}.`,
      )
    }
  }
  return Object.fromEntries(binaries)
}

function readBinary(root: string, path: string): Binary {
  const stats = statSync(path)
  if (!path.endsWith('.wasm') || !stats.isFile() || !pathWithin(realpathSync(root), realpathSync(path))) {
    throw new Error('it is not a .wasm file inside the plugin')
  }
  if (stats.size > LIMITS.eventBytes) throw new Error(`it is over the limit of ${LIMITS.eventBytes} bytes`)
  return {
    path: withSlashes(relative(root, path)),
    base64: readFileSync(path, 'base64'),
    stamp: `${stats.ctimeMs}:${stats.size}`,
  }
}
