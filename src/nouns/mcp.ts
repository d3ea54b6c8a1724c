import { messageOf } from '../events/data.ts'
import type { Answers } from './answers.ts'
import type { SessionFacts } from './facts.ts'

export function mcpAnswers(facts: SessionFacts): Answers {
  return {
    'mcp.call': ({ server, tool, args }, { signal }) => facts.mcp.call(server, tool, args, signal),

    async 'mcp.connect'(e, { origin, signal }): Promise<unknown> {
      const server = facts.mcp.resolve(`plugin:${origin.plugin}:${e.server}`) ?? facts.mcp.resolve(e.server)
      try {
        await facts.mcp.connect(server ?? e.server, signal)
        return { isConnected: true, server }
      } catch (error) {
        signal.throwIfAborted()
        return { isConnected: false, reason: server ? 'failed' : 'unlisted', message: messageOf(error) }
      }
    },
  }
}
