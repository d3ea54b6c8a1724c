import { join, relative, resolve, sep } from 'node:path'
import { type Fields, isFields } from '../events/data.ts'
import { type ComponentKind, listComponents, namesIn } from './components.ts'
import { FileError, Located } from './files/document.ts'
import { parseJson } from './files/json.ts'
import { readText } from './files/text.ts'
import type { Handler, Plugin } from './types.ts'

/** What a `plugin.register` hook is told that a plugin ships. It holds no variables, headers or option values. */
export interface Provided {
  readonly provides: Readonly<Record<string, readonly unknown[]>>
  /** The kinds that could not be read, whose lists are empty. */
  readonly unread: readonly string[]
}

/** Lists folders, so call it only when a mod judges plugins. */
export function providesOf(plugin: Plugin, handlers: readonly Handler[]): Provided {
  const { root, module, manifest } = plugin
  const components = (kind: ComponentKind) => (): string[] =>
    listComponents(plugin, kind).map(({ name }) => `${plugin.name}:${name}`)
  const listers = {
    modules: () => (module ? [{ path: relative(root, module).replaceAll(sep, '/') }] : []),
    hooks: () => handlers.filter(({ source }) => source.plugin?.id === plugin.id).map(hookEntry),
    mcpServers: () => Object.entries(plugin.mcpServers).map(([name, server]) => serverEntry(name, server)),
    lspServers: () =>
      declarations(root, ['.lsp.json', manifest.lspServers].flat())
        .flatMap(table => table.entries())
        .map(([name, server]) => ({ name, ...pick(server.value, 'command', 'args') })),
    monitors: () =>
      declarations(root, [
        new Located(manifest).at('experimental', 'monitors').value ??
          manifest.monitors ??
          'monitors/monitors.json',
      ])
        .flatMap(list => list.items())
        .map(monitor => pick(monitor.value, 'name', 'command')),
    skills: components('skills'),
    commands: components('commands'),
    agents: components('agents'),
    outputStyles: components('outputStyles'),
    themes: components('themes'),
    workflows: components('workflows'),
    bin: () => namesIn(join(root, 'bin')),
  }

  const provides: Record<string, unknown[]> = {}
  const unread: string[] = []
  for (const [kind, list] of Object.entries<() => unknown[]>(listers)) {
    try {
      provides[kind] = [...new Map(list().map(entry => [JSON.stringify(entry), entry])).values()]
    } catch (error) {
      if (!(error instanceof FileError)) throw error
      provides[kind] = []
      unread.push(kind)
    }
  }
  return { provides, unread: unread.sort() }
}

/** A handler as `provides.hooks` lists it. */
export function hookEntry(handler: Handler): Fields {
  const entry = pick(handler, 'event', 'matcher', 'type', 'command', 'args', 'prompt', 'server', 'tool')
  return handler.type === 'http' ? { ...entry, url: withoutSecrets(handler.url) } : entry
}

/** A server as `provides.mcpServers` lists it. */
export function serverEntry(name: string, server: Fields): Fields {
  if (typeof server.url !== 'string')
    return { name, type: 'stdio', target: server.command, ...pick(server, 'args') }
  return { name, type: server.type ?? 'http', target: withoutSecrets(server.url) }
}

/** Drops the login, query and fragment. The text may still hold placeholders, so it is not parsed as a URL. */
function withoutSecrets(url: string): string {
  return url.replace(/[?#].*/s, '').replace(/\/\/[^/]*@/, '//')
}

/** Each declaration is a path to a JSON file, or the value itself. */
function declarations(root: string, declared: readonly unknown[]): Located[] {
  return declared.map(value => {
    if (typeof value !== 'string') return new Located(value)
    const file = resolve(root, value)
    const text = readText(file)
    return text === undefined ? new Located(undefined) : parseJson(text, file).root
  })
}

function pick(value: unknown, ...keys: readonly string[]): Fields {
  const entries = isFields(value) ? keys.map(key => [key, value[key]]) : []
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined))
}
