import type { Bottom, Descent } from '../../chain/dispatch.ts'
import { type Future, type Routine, start } from '../../chain/future.ts'
import type { Hook } from '../../chain/hook.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { newToolUseId } from '../../events/methods/tool.ts'
import type { Service } from '../../mods/sandbox/service.ts'
import type { World } from '../../mods/sandbox/world.ts'

const CLASSIC = 'classic.'
const SESSION_ID = '00000000-0000-4000-8000-000000000000'

/** The bottom of every event that the kit has no stand-in for. */
export const unanswered: Bottom = (_input, { dispatch: { event, row } }) => {
  const answer = row.kind === 'call' ? '({ value })' : 'result'
  throw new Error(
    `There is no implementation for ${event}. A test answers it with on('${event}', () => ${answer}).`,
  )
}

/** Fills in what the engine itself would add to an event that a test raises. */
export function completeInput(world: World, event: string, input: Fields): Fields {
  if (event === 'tool.call')
    return input.tool_use_id === undefined ? { ...input, tool_use_id: newToolUseId() } : input
  if (event === 'skill.prompt') return { frontmatter: {}, source: 'built-in', ...input }
  if (!event.startsWith(CLASSIC)) return input
  const envelope = { session_id: SESSION_ID, transcript_path: '', cwd: world.cwd }
  return { ...envelope, ...input, hook_event_name: event.slice(CLASSIC.length) }
}

/** What the kit answers itself, in place of a host. */
export function standIns(world: World): Service {
  const isTests = (hook: Hook): boolean => hook.link.name === 'test' && hook.link.tier === 'builtin'
  let lastRef = 0
  const failed = (text: unknown): Fields => ({ isError: true, result: `Error: ${text}`, text })

  /** The way of a tool call beneath `tool.call`. The test's own hooks on that event play the tool. */
  function* runTool(call: Fields, { dispatch: { scope }, cancel }: Descent): Routine<unknown> {
    const raise = (event: string, e: Fields, bottom: Bottom, hooks?: readonly Hook[]): Future<Fields> =>
      world.raise(event, e, { scope, cancel, bottom, hooks }) as Future<Fields>
    const { tool, tool_use_id, agentId, ...given } = call
    const loop = agentId === undefined ? undefined : { agentId }

    const pre = yield* raise('classic.PreToolUse', loop ? { ...given, tool, tool_use_id } : call, () => ({}))
    if (pre.deny !== undefined) return { ref: ++lastRef, ...failed(pre.deny) }
    let input = isFields(pre.updatedInput) ? pre.updatedInput : given

    const verdict = yield* raise('tool.check', { tool, input, tool_use_id, ...loop }, () => verdictOf(pre))
    if (verdict.decision === 'deny')
      return { ref: ++lastRef, ...failed(verdict.reason ?? `${tool} was denied.`) }
    if (verdict.decision === 'ask') {
      const request = { tool_name: tool, tool_input: input, ...(loop && { agent_id: agentId }) }
      const event = 'classic.PermissionRequest'
      const { decision } = yield* raise(event, completeInput(world, event, request), () => ({}))
      const { behavior, message, updatedInput } = isFields(decision) ? decision : ({} as Fields)
      const denial = message ?? `Permission to use ${tool} has been denied, as there is nobody to ask.`
      if (behavior !== 'allow') return { ref: ++lastRef, ...failed(denial) }
      if (isFields(updatedInput)) input = updatedInput
    }

    let played: Future<Fields> | undefined
    const result = yield* raise(
      'tool.run',
      input === given ? call : { ...input, tool, tool_use_id, ...loop },
      e => {
        if (played) return { deny: 'The tool has already run for this call.' }
        played = raise('tool.call', e, unanswered, world.hooksOn('tool.call').filter(isTests))
        return played
      },
    )
    return result.deny !== undefined && result.deny !== played?.value?.deny ? failed(result.deny) : result
  }

  return {
    audience: { 'tool.call': hooks => hooks.filter(hook => !isTests(hook)) },
    answers: {
      'tool.call': (call, descent) => start(runTool(call, descent)),
      ...Object.fromEntries(['tool', 'command', 'agent'].map(noun => [`${noun}.dispose`, () => ({})])),
      'session.append': ({ message, uuid }) => ({ message, uuid }),
    },
  }
}

function verdictOf({ ask, allow }: Fields): Fields {
  if (ask !== undefined) return { decision: 'ask', reason: ask, hook: 'PreToolUse' }
  return allow ? { decision: 'allow', hook: 'PreToolUse' } : { decision: 'allow' }
}
