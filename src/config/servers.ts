import { join } from 'node:path'
import type { Fields } from '../events/data.ts'
import type { Located } from './files/document.ts'
import { type Findings, Reader } from './files/reader.ts'
import type { Locations } from './locations.ts'
import { fillServer, readServers, type Server, type Surroundings } from './mcp.ts'
import type { Draft } from './plugin.ts'
import { type Layer, managedOf, mergedEnv, mergedList, protectedLayers } from './settings.ts'
import { isProtected, whyPluginOnly } from './switches.ts'
import type { Handler, LoadOptions, Plugin } from './types.ts'

export interface ServerSources extends Surroundings {
  readonly options: LoadOptions
  readonly places: Locations | undefined
  readonly layers: readonly Layer[]
  readonly drafts: readonly Draft[]
  readonly handlers: readonly Handler[]
}

type Named = readonly [name: string, server: Server, plugin?: Plugin]

/** Every MCP server that hooks may call, with placeholders filled. */
export function collectServers(sources: ServerSources, findings: Findings): Record<string, Fields> {
  const { options, places, layers, drafts, handlers } = sources
  const managed = managedOf(layers)
  const managedReader = new Reader(findings, { kind: 'managed', isRequired: true })
  // An organization that deploys this file decides alone which servers there are.
  const exclusive = places && managedReader.optional(join(places.managed, 'managed-mcp.json'))
  const organizations = [
    ...drafts.filter(({ plugin }) => plugin.isProtected).flatMap(inPlugin),
    ...managed.flatMap(inLayer),
    ...(exclusive ? readServers([exclusive.at('mcpServers')], managedReader) : []),
  ]
  const users = exclusive || options.safeMode ? [] : usersServers(sources, findings)

  // Whoever defines the server that a managed handler calls would give that handler's verdict.
  const reserved = handlers.flatMap(handler =>
    managed.length > 0 && handler.type === 'mcp_tool' && isProtected(handler.source) ? [handler.server] : [],
  )
  const admitted = users.filter(([name, { reader, at }]) => {
    if (!reserved.includes(name)) return true
    const message = `A managed handler calls the MCP server "${name}", so only the organization may define it.`
    reader.report('setting-ignored', at, message, 'Give this server another name.')
    return false
  })

  function filled(servers: readonly Named[], visible: readonly Layer[]): Record<string, Fields> {
    const surroundings = { ...sources, envSetting: mergedEnv(visible) }
    return Object.fromEntries(
      servers.map(([name, server, plugin]) => [name, fillServer(server, surroundings, plugin)]),
    )
  }
  const official = filled(organizations, protectedLayers(layers))
  // They win a name, and come first too: a name spelled as in a tool's goes to the first server that it fits.
  return { ...official, ...filled(admitted, layers), ...official }
}

/** Weakest first. */
function usersServers(sources: ServerSources, findings: Findings): Named[] {
  const { places, layers, drafts } = sources
  const inPlugins = drafts.filter(({ plugin }) => !plugin.isProtected).flatMap(inPlugin)
  if (whyPluginOnly(layers, 'mcp')) return inPlugins
  return [
    ...(places ? discoverServers(places, sources, findings) : []),
    ...layers.filter(({ kind }) => kind !== 'managed').flatMap(inLayer),
    ...inPlugins,
  ]
}

function discoverServers(places: Locations, { options, layers }: ServerSources, findings: Findings): Named[] {
  const user = new Reader(findings, { kind: 'user', isRequired: false })
  const project = new Reader(findings, { kind: 'project', isRequired: false })
  const state = user.optional(places.userState)
  // Claude Code rewrites it all the time, and it holds account details.
  findings.forget(places.userState)
  const shared = options.trustProject ? project.optional(join(places.projectDir, '.mcp.json')) : undefined
  const declined = mergedList(layers, 'disabledMcpjsonServers') ?? []
  const within = (parent: Located | undefined, reader: Reader): Named[] =>
    parent ? [...readServers([parent.at('mcpServers')], reader)] : []
  return [
    ...within(state, user),
    ...within(shared, project).filter(([name]) => !declined.includes(name)),
    ...within(state?.at('projects', places.projectDir), user),
  ]
}

function inLayer({ settings, root, reader }: Layer): Named[] {
  return settings.mcpServers ? [...readServers([root.at('mcpServers')], reader)] : []
}

function inPlugin({ plugin, servers }: Draft): Named[] {
  return [...servers].map(([name, server]) => [`plugin:${plugin.name}:${name}`, server, plugin])
}
