import { randomUUID } from 'node:crypto'
import type { Definer } from '../config/frontmatter.ts'
import { problem } from '../events/problem.ts'
import { raiseClassic, reasonOf, refuses, suppression } from './classic.ts'
import type { Conversation } from './conversation.ts'
import { ECHOES } from './echoes.ts'
import { Loop } from './loop.ts'
import type { SkillOutcome } from './outcomes.ts'
import { announce } from './raise.ts'
import { Transcript } from './transcript.ts'
import { finishTurn, startTurn, toTurnEnd } from './turns.ts'
import type { SkillUse, Subagent, SubagentStart } from './types.ts'

export async function startSubagent(
  conversation: Conversation,
  { type, id = randomUUID(), prompt = '', signal }: SubagentStart,
): Promise<Subagent> {
  if (conversation.subagents.has(id)) throw new Error(`The subagent ${id} is already running.`)
  const loop = new Loop(new Transcript(conversation, { agentId: id }), { id, type })
  conversation.subagents.set(id, loop)
  const removeHooks = await addOwnHooks(conversation, 'agent', type, id)
  function release(): void {
    removeHooks()
    loop.transcript.remove()
    conversation.subagents.delete(id)
  }

  async function finish(end: Parameters<Subagent['finish']>[0]): ReturnType<Subagent['finish']> {
    if (conversation.subagents.get(id) !== loop) throw new Error(`The subagent ${id} has finished.`)
    const outcome = await finishTurn(conversation, loop, toTurnEnd(end))
    if (outcome.continueWith === undefined) release()
    return outcome
  }

  try {
    const fields = { agent_id: id, agent_type: type }
    const { context } = await raiseClassic(conversation, 'SubagentStart', fields, { signal })
    if (prompt) loop.transcript.add({ role: 'user', content: prompt })
    await startTurn(conversation, loop, prompt, { signal })
    return { id, context, finish }
  } catch (error) {
    release()
    throw error
  }
}

export async function useSkill(conversation: Conversation, skill: SkillUse): Promise<SkillOutcome> {
  const { name, text, args, frontmatter = {}, signal } = skill
  const whyNot = conversation.admission.whyNoSkill(name)
  if (whyNot) return { deny: `${name} cannot be used: ${whyNot}.` }
  const expansion = { expansion_type: 'slash_command', command_name: name, command_args: args }
  const typed =
    args === undefined
      ? undefined
      : await raiseClassic(
          conversation,
          'UserPromptExpansion',
          { ...expansion, prompt: `/${name} ${args}`.trim() },
          { signal },
        )
  if (typed && refuses(typed)) return { deny: reasonOf(typed), ...suppression(typed) }

  // A skill's hooks are added once, however often it is used, and a use in parallel waits for them too.
  const hooked = conversation.skills.get(name) ?? addOwnHooks(conversation, 'skill', name)
  conversation.skills.set(name, hooked)
  await hooked
  const input = { skill: name, text, frontmatter, source: name.includes(':') ? 'plugin' : 'user' }
  const result = await announce(conversation, 'skill.prompt', input, { signal }, ECHOES['skill.prompt'])
  return { text: String(result.text), context: typed?.context ?? [] }
}

/** Turns on the handlers in a skill's or subagent's frontmatter. Resolves to the undo. */
async function addOwnHooks(
  conversation: Conversation,
  kind: Definer,
  name: string,
  agentId?: string,
): Promise<() => void> {
  const { loadFrontmatterHooks } = await import('../config/frontmatter.ts')
  const { handlers, disabled, problems } = await loadFrontmatterHooks(conversation.configuration, kind, name)
  for (const each of problems) conversation.report(each)
  for (const { handler, why } of disabled) {
    conversation.report(
      problem('own-hook-off', handler, `A ${handler.event} hook of ${name} does not run: ${why}`),
    )
  }
  return conversation.classic.add(handlers, agentId)
}
