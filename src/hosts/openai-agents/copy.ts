import { randomUUID } from 'node:crypto'
import { type Agent, type FunctionTool, Handoff, type Tool } from '@openai/agents'
import { reportUnhooked } from '../agents/start.ts'
import type { Conversation } from './conversation.ts'
import { hookFunctionTool, modTool } from './function-tool.ts'
import { hookEditor, hookShell, type Pass } from './local-tools.ts'

/** Makes hooked copies of agents. One agent has one copy, so handoffs may form a cycle. */
export function copier(conversation: Conversation): (agent: Agent) => Agent {
  const copies = new WeakMap<Agent, Agent>()
  const reported = new Set<string>()
  const pass: Pass = (tool, input, run) =>
    conversation.calls.run({ tool, input, id: randomUUID(), signal: conversation.signal }, run, () => false)

  function hookTool(tool: Tool): Tool {
    if (tool.type === 'function') return hookFunctionTool(tool as FunctionTool, conversation)
    if (tool.type === 'apply_patch') return { ...tool, editor: hookEditor(tool.editor, pass) }
    if (tool.type === 'shell' && tool.shell) return { ...tool, shell: hookShell(tool.shell, pass) }
    if (!reported.has(tool.name)) reportUnhooked(conversation.engine, tool.name)
    reported.add(tool.name)
    return tool
  }

  function hookHandoff(target: Agent['handoffs'][number]): Agent['handoffs'][number] {
    if (!(target instanceof Handoff)) return hook(target)
    return target.clone({
      agent: hook(target.agent),
      agentName: target.agentName,
      onInvokeHandoff: async (context, args) => hook(await target.onInvokeHandoff(context, args)),
    })
  }

  function hook(agent: Agent): Agent {
    const known = copies.get(agent)
    if (known) return known
    // Unlike `clone`, this keeps the agent's class and its listeners.
    const copy: Agent = Object.assign(Object.create(Object.getPrototypeOf(agent)), agent)
    copies.set(agent, copy).set(copy, copy)
    copy.handoffs = agent.handoffs.map(hookHandoff)
    copy.clone = config => hook(agent.clone(config))
    // The runner asks before each request, so this also meets the tools of MCP servers.
    copy.getAllTools = async (...args) => {
      const [own, { added, removed }] = await Promise.all([agent.getAllTools(...args), conversation.offer()])
      return [...own.filter(({ name }) => !removed.includes(name)), ...added.map(modTool)].map(hookTool)
    }
    return copy
  }

  return hook
}
