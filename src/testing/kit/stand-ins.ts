import type { Bottom, Descent } from '../../chain/dispatch.ts'
import { type Future, type Routine, start } from '../../chain/future.ts'
import type { Hook } from '../../chain/hook.ts'
import { CLASSIC_EVENTS } from '../../events/classic/table.ts'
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
  if (event === 'tool.call' || event === 'classic.PreToolUse')
    return input.tool_use_id === undefined ? { ...input, tool_use_id: newToolUseId() } : input
  if (event === 'skill.prompt') return { frontmatter: {}, source: 'built-in', ...input }
  if (!event.startsWith(CLASSIC)) return input
  const envelope = { session_id: SESSION_ID, transcript_path: '', cwd: world.cwd }
  return { ...envelope, ...input, hook_event_name: event.slice(CLASSIC.length) }
}

/** What the kit answers itself, in place of a host. `handlers` runs the plugin's classic hooks, if they are to run. */
export function standIns(world: World, handlers: Bottom | undefined): Service {
  const classic = handlers ?? (() => ({}))
  const isTests = (hook: Hook): boolean => hook.link.name === 'test' && hook.link.tier === 'builtin'
  let lastRef = 0
  const failed = (text: unknown): Fields => ({ isError: true, result: `Error: ${text}`, text })

  /** The way of a tool call beneath `tool.call`. The test's own hooks on that event play the tool. */
  function* runTool(call: Fields, { dispatch: { scope }, cancel }: Descent): Routine<unknown> {
    const raise = (event: string, e: Fields, bottom: Bottom, hooks?: readonly Hook[]): Future<Fields> =>
      world.raise(event, e, { scope, cancel, bottom, hooks }) as Future<Fields>
    const { tool, tool_use_id, agentId, ...given } = call
    const loop = agentId === undefined ? undefined : { agentId }

    const pre = yield* raise('classic.PreToolUse', loop ? { ...given, tool, tool_use_id } : call, classic)
    if (pre.deny !== undefined) return { ref: ++lastRef, ...failed(pre.deny) }
    let input = isFields(pre.updatedInput) ? pre.updatedInput : given

    // Claude Code's kit settles permission only for a call that a hook on `tool.check` hears.
    const verdict = yield* raise('tool.check', { tool, input, tool_use_id, ...loop }, (_e, { above }) =>
      verdictOf(handlers || above ? pre : {}),
    )
    if (verdict.decision === 'deny')
      return { ref: ++lastRef, ...failed(verdict.reason ?? `${tool} was denied.`) }
    if (verdict.decision === 'ask') {
      const request = { tool_name: tool, tool_input: input, ...(loop && { agent_id: agentId }) }
      const event = 'classic.PermissionRequest'
      const { decision } = yield* raise(event, completeInput(world, event, request), classic)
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
    if (result.deny !== undefined) return result.deny === played?.value?.deny ? result : failed(result.deny)
    if (!handlers) return result

    const event = result.isError ? 'classic.PostToolUseFailure' : 'classic.PostToolUse'
    const ending = result.isError
      ? { error: String(result.text ?? result.result) }
      : { tool_response: result.result }
    const fields = {
      tool_name: tool,
      tool_input: input,
      tool_use_id,
      ...ending,
      ...(loop && { agent_id: agentId }),
    }
    return withFeedback(result, pre, yield* raise(event, completeInput(world, event, fields), handlers))
  }

  return {
    audience: { 'tool.call': hooks => hooks.filter(hook => !isTests(hook)) },
    answers: {
      ...Object.fromEntries(
        handlers ? Object.keys(CLASSIC_EVENTS).map(name => [CLASSIC + name, handlers]) : [],
      ),
      'tool.call': (call, descent) => start(runTool(call, descent)),
      ...Object.fromEntries(['tool', 'command', 'agent'].map(noun => [`${noun}.dispose`, () => ({})])),
      'session.append': ({ message, uuid }) => ({ message, uuid }),
    },
  }
}

/** A tool's result with what classic hooks said before and after it. A block afterwards is feedback. */
function withFeedback(result: Fields, before: Fields, after: Fields): Fields {
  const said = [result.context, before.additionalContext, after.block, after.additionalContext]
  const context = said.flat().filter(text => text !== undefined)
  return {
    ...result,
    ...('updatedToolOutput' in after && { result: after.updatedToolOutput }),
    ...(context.length > 0 && { context }),
  }
}

function verdictOf({ ask, allow }: Fields): Fields {
  if (ask !== undefined) return { decision: 'ask', reason: ask, hook: 'PreToolUse' }
  return allow ? { decision: 'allow', hook: 'PreToolUse' } : { decision: 'allow' }
}
