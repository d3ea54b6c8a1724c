import * as v from 'valibot'
import type { Fields } from '../data.ts'
import { boolean, fields, maybe, maybeString, maybeStrings, provider, string, typed } from './fields.ts'
import { call, DENY, engineEvent, refusable } from './rows.ts'

export const AGENT_EVENTS = {
  'agent.offer': engineEvent({
    summary: 'Decides whether the model is offered a kind of subagent.',
    servedBy: 'host',
    pinned: { agent: string, source: string },
    restored: { provider, agentId: maybeString },
    open: { description: string },
    result: v.object({ isOffered: boolean }),
  }),
  'agent.spawn': engineEvent({
    summary: 'A subagent is about to start.',
    servedBy: 'host',
    pinned: {
      tool_use_id: string,
      permissionMode: maybeString,
      parentModel: string,
      fork: boolean,
      name: maybeString,
    },
    restored: {
      parentAgentId: maybeString,
      provider,
      isTeammate: maybe<true>(),
      workflow: maybe<{ runId: string; agentIndex: number }>(),
      resume: maybe<{ agentId: string }>(),
    },
    open: {
      prompt: string,
      description: string,
      subagentType: string,
      model: maybeString,
      background: boolean,
      cwd: maybeString,
    },
    result: refusable('deny', { model: string, agentId: maybe<string>(), teammateId: maybeString }),
    refusal: DENY,
  }),
  'agent.report': engineEvent({
    summary: "A subagent's report is on its way to its parent.",
    servedBy: 'host',
    pinned: {
      agentId: string,
      subagentType: string,
      status: typed<'completed' | 'failed' | 'stopped'>(),
    },
    restored: { provider, parentAgentId: maybeString, copiedTo: maybeStrings },
    open: { text: string },
    result: refusable('consumed', { text: string, review: maybe<string>(), warning: maybeString }),
  }),
  'agent.list': call({ summary: 'Lists the subagents of the session.', servedBy: 'host' }),
  'agent.limits': call({ summary: 'Tells how many subagents may run, and how deep.', servedBy: 'host' }),
  'agent.register': call({
    summary: 'Adds a kind of subagent.',
    servedBy: 'host',
    open: {
      name: string,
      description: string,
      prompt: string,
      tools: maybeStrings,
      disallowedTools: maybeStrings,
      skills: maybeStrings,
      model: maybeString,
      effort: maybe<string | number>(),
      permissionMode: maybeString,
      mcpServers: maybe<readonly (string | Fields)[]>(),
      hooks: maybe<Fields>(),
      maxTurns: maybe<number>(),
      autoCompactWindow: maybe<number>(),
      initialPrompt: maybeString,
      memory: maybe<'user' | 'project' | 'local'>(),
      background: maybe<true>(),
      omitClaudeMd: maybe<true>(),
      isolation: maybe<'worktree' | 'remote'>(),
    },
  }),
  'agent.call': call({
    summary: "Calls a tool in an agent's name.",
    servedBy: 'host',
    restored: { agentId: maybeString },
    open: { tool: string, input: fields },
  }),
}
