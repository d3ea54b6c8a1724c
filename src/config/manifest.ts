import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { Located } from './files/document.ts'
import type { Reader } from './files/reader.ts'
import { flag, mapOf, number, objectOf, oneOf, text, texts } from './files/shape.ts'
import { isOptionValue } from './options.ts'
import type { OptionValue, UserConfig } from './types.ts'

/** A name becomes part of ids, of MCP server names and of paths, so it holds none of their separators. */
const UNFIT_IN_NAME = /[\s\p{C}/\\:@]|^\.+$/gu

const NAME = v.pipe(
  text,
  v.check(
    name => name !== '' && name === toName(name),
    'one word without /, \\, : or @, such as "my-plugin"',
  ),
)

const OPTION_FIELD = {
  type: oneOf(['string', 'number', 'boolean', 'directory', 'file']),
  title: v.optional(text),
  default: v.optional(v.custom<OptionValue>(isOptionValue, 'text, a number, true, false or a list of texts')),
  required: v.optional(flag),
  multiple: v.optional(flag),
  sensitive: v.optional(flag),
  min: v.optional(number),
  max: v.optional(number),
  options: v.optional(texts),
}

const MANIFEST = objectOf({
  name: NAME,
  version: v.optional(text),
  userConfig: v.optional(mapOf(objectOf(OPTION_FIELD)), {}),
})

export interface Manifest {
  readonly name: string
  readonly version?: string
  readonly userConfig: UserConfig
  /** Absent when the plugin has no manifest file. */
  readonly written: Located
}

export function manifestPath(root: string): string {
  return join(root, '.claude-plugin', 'plugin.json')
}

/** A plugin's manifest, or undefined when it has one that is unusable. Without one it goes by `otherName`. */
export function readManifest(root: string, otherName: string, reader: Reader): Manifest | undefined {
  const file = manifestPath(root)
  const written = reader.optional(file)
  if (!written) {
    const absent = new Located(undefined, root)
    return existsSync(file) ? undefined : { name: toName(otherName), userConfig: {}, written: absent }
  }
  const manifest = reader.take(MANIFEST, written, 'invalid-manifest', 'the manifest')
  if (!manifest) return undefined
  const named = reader.named(manifest.name)
  named.warnOfTypos(written, ['hooks', 'mcpServers', 'lspServers', 'userConfig'], 'a manifest')
  for (const [key, field] of written.at('userConfig').entries()) {
    named.warnOfUnknown(field, Object.keys(OPTION_FIELD), `the option "${key}"`)
  }
  return { ...manifest, written }
}

function toName(words: string): string {
  return words.replace(UNFIT_IN_NAME, '-')
}
