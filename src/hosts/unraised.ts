import { selects } from '../chain/patterns.ts'
import { isMatchAll, testMatcher } from '../classic/select/matcher.ts'
import type { Handler } from '../config/types.ts'
import { type Problem, problem, type Site } from '../events/problem.ts'
import { EVENTS } from '../events/table.ts'
import { HOSTS, type HostDeclaration, type HostName } from './declared.ts'
import { hookToolsOf } from './tools/translate.ts'

/** A mod's `on` call. */
export interface ModHook extends Site {
  readonly event: string
}

const TOOL_EVENTS = ['PreToolUse', 'PermissionRequest', 'PostToolUse', 'PostToolUseFailure']

/** Claude Code's own tools. Any other name in a matcher may be that of a server's or an extension's tool. */
const CLAUDE_TOOLS = [
  'Agent',
  'AskUserQuestion',
  'Bash',
  'Edit',
  'ExitPlanMode',
  'Glob',
  'Grep',
  'MultiEdit',
  'NotebookEdit',
  'PowerShell',
  'Read',
  'Skill',
  'Task',
  'TodoWrite',
  'WebFetch',
  'WebSearch',
  'Write',
]

/** The hooks that nothing in this host will ever set off. */
export function unraisedHooks(
  name: HostName,
  mods: readonly ModHook[],
  handlers: readonly Handler[],
): Problem[] {
  const host = HOSTS[name]
  const never = (site: Site, event: string): Problem =>
    problem(
      'event-not-raised',
      site,
      `This hook never fires in ${host.title}, which does not raise ${event}.`,
    )
  return [
    ...mods.filter(({ event }) => !isRaised(host, event)).map(hook => never(hook, hook.event)),
    ...handlers.flatMap(handler =>
      isRaised(host, `classic.${handler.event}`)
        ? missingTools(host, handler)
        : never(handler, handler.event),
    ),
  ]
}

/** Mods raise calls themselves, and a name that is not built in is that of a noun which a mod adds. */
function isRaised({ events }: HostDeclaration, pattern: string): boolean {
  const selected = Object.entries(EVENTS).filter(([event]) => selects(pattern, event))
  return (
    selected.length === 0 || selected.some(([event, { kind }]) => kind === 'call' || events.includes(event))
  )
}

function missingTools({ title, tools }: HostDeclaration, handler: Handler): Problem[] {
  const { event, matcher } = handler
  if (!tools || !TOOL_EVENTS.includes(event) || isMatchAll(matcher)) return []
  const names = matcher.split(/[|,]/).map(name => name.trim())
  const isSelected = (tool: string): boolean =>
    testMatcher(matcher, { field: 'tool_name' }, tool).kind === 'hit'
  if (!names.every(name => CLAUDE_TOOLS.includes(name)) || hookToolsOf(tools).some(isSelected)) return []
  const message = `This hook never fires in ${title}, which has no tool that hooks see as ${names.join(' or ')}.`
  return [problem('tool-not-offered', handler, message)]
}
