import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { isFields } from '../events/data.ts'
import type { Located } from './files/document.ts'
import type { Reader } from './files/reader.ts'
import { texts } from './files/shape.ts'
import { reportBareEvents } from './handlers.ts'
import { readServers, type Servers } from './mcp.ts'

/** What a plugin's hooks files and its manifest's `hooks` hold. */
export interface HookParts {
  /** `{ Event: [group] }` objects. */
  readonly tables: readonly Located[]
  readonly module?: string
}

/** `declarations` are the manifest and, for an installed plugin, its marketplace entry. */
export function readHookParts(root: string, declarations: readonly Located[], reader: Reader): HookParts {
  const { files, inline } = gather(root, join('hooks', 'hooks.json'), 'hooks', declarations, reader)
  for (const file of files) {
    if (file.entries().length === 0) reader.report('nothing-declared', file, 'The hooks file is empty.')
    reportBareEvents(file, reader)
    reader.warnOfTypos(file, ['hooks', 'modules'], 'a hooks file')
  }
  const tables = [...files.map(file => file.at('hooks')), ...inline].filter(table => table.isPresent)
  return { tables, module: findModule(root, files, reader) }
}

export function readPluginServers(root: string, declarations: readonly Located[], reader: Reader): Servers {
  const { files, inline } = gather(root, '.mcp.json', 'mcpServers', declarations, reader)
  // A plugin's file may leave out the `mcpServers` level.
  const tables = files.map(file => (file.at('mcpServers').isPresent ? file.at('mcpServers') : file))
  return readServers([...tables, ...inline], reader)
}

/** The usual file, and what `key` adds to it: a path, an object, or a list of both. */
function gather(
  root: string,
  usualPath: string,
  key: string,
  declarations: readonly Located[],
  reader: Reader,
): { files: Located[]; inline: Located[] } {
  const usualFile = join(root, usualPath)
  const files = new Map([[usualFile, reader.optional(usualFile)]])
  const inline: Located[] = []
  for (const entry of declarations.flatMap(declaration => declaration.at(key).items())) {
    if (isFields(entry.value)) {
      inline.push(entry)
    } else if (typeof entry.value !== 'string') {
      reader.fail('invalid-manifest', entry, `"${key}" must be a path, an object or a list of those.`)
    } else if (key === 'mcpServers' && /\.(mcpb|dxt)$/.test(entry.value)) {
      const message = 'MCP bundles are not unpacked, so hooks cannot call this server.'
      reader.report('invalid-mcp-server', entry, message, 'Give the server a "command" or a "url".')
    } else {
      const file = fileInside(root, root, entry, reader)
      if (file && !files.has(file)) files.set(file, reader.required(file, entry))
    }
  }
  return { files: [...files.values()].filter(file => file !== undefined), inline }
}

function findModule(root: string, files: readonly Located[], reader: Reader): string | undefined {
  const [first, second] = files
    .map(file => file.at('modules'))
    .filter(modules => reader.take(texts, modules, 'invalid-manifest', '"modules"'))
    .flatMap(modules => modules.items())
  if (!second) return first && fileInside(root, dirname(first.file), first, reader)
  const fix = 'Name one module, and import the others from it.'
  reader.fail('invalid-manifest', second, 'A plugin has at most one hooks module.', fix)
  return undefined
}

/** The file that `path` names from `base`, provided that it exists inside the plugin. */
function fileInside(root: string, base: string, path: Located, reader: Reader): string | undefined {
  const file = resolve(base, String(path.value))
  const [top = ''] = relative(root, file).split(sep)
  if (top === '..' || isAbsolute(relative(root, file))) {
    const fix = 'Move the file into the plugin, and name it by a relative path.'
    reader.fail(
      'invalid-manifest',
      path,
      `${JSON.stringify(path.value)} is outside the plugin's folder.`,
      fix,
    )
  } else if (!existsSync(file)) {
    reader.fail('file-missing', path, `The file ${file} does not exist.`)
  } else {
    return file
  }
  return undefined
}
