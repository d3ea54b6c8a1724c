import { types } from 'node:util'
import type { Fields } from '../../events/data.ts'
import { MethodCall } from './calls.ts'
import type { Method } from './service.ts'

/** `$.wasm.compile`: hooks see the bytes, and what they leave is compiled inside the caller's context. */
export const compileWasm: Method = (instance, task, [source]) => {
  const { realm } = instance
  const binary = typeof source === 'string' ? realm.program.binaries?.[source] : { base64: toBase64(source) }
  if (!binary?.base64) {
    return realm.rejected(
      new TypeError("$.wasm.compile takes bytes, or a literal path to one of the plugin's files."),
    )
  }
  return new MethodCall(instance, task, 'wasm.compile', [binary]).promise(value =>
    realm.compileWasm?.(Buffer.from(String((value as Fields).base64), 'base64')),
  )
}

function toBase64(source: unknown): string | undefined {
  if (types.isAnyArrayBuffer(source)) return Buffer.from(source).toString('base64')
  if (!ArrayBuffer.isView(source)) return undefined
  return Buffer.from(source.buffer, source.byteOffset, source.byteLength).toString('base64')
}
