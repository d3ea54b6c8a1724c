import type { Configuration, Handler } from '../config/types.ts'
import type { Problem } from '../events/problem.ts'

/** The configuration without what refused plugins bring. No mod can take away the organization's own. */
export function withoutPlugins(configuration: Configuration, refusals: readonly Problem[]): Configuration {
  const { plugins, handlers, disabled, mcpServers } = configuration
  const refused = plugins.filter(
    ({ name, isProtected }) => !isProtected && refusals.some(({ plugin }) => plugin === name),
  )
  if (refused.length === 0) return configuration

  const isRefused = ({ source }: Handler): boolean => refused.some(({ id }) => id === source.plugin?.id)
  const why = 'a hook on plugin.register refused its plugin'
  const servers = Object.entries(mcpServers).filter(
    ([server]) => !refused.some(({ name }) => server.startsWith(`plugin:${name}:`)),
  )
  return {
    ...configuration,
    plugins: plugins.filter(plugin => !refused.includes(plugin)),
    handlers: handlers.filter(handler => !isRefused(handler)),
    disabled: [...disabled, ...handlers.filter(isRefused).map(handler => ({ handler, why }))],
    mcpServers: Object.fromEntries(servers),
  }
}
