import { quoted } from '../../classic/finding.ts'
import { isMatchAll, testMatcher } from '../../classic/select/matcher.ts'
import type { Handler } from '../../config/types.ts'
import { nearMiss } from '../../events/near-miss.ts'
import { type Finding, type Findings, found } from '../finding.ts'
import { TOOLS, toolMeantBy } from '../tools.ts'
import { rowOf, selects } from './subject.ts'

/** The set is open, so only a near miss of these is reported. */
const NOTIFICATIONS = ['permission_prompt', 'idle_prompt', 'auth_success', 'elicitation_dialog']
const AGENTS = ['general-purpose', 'Explore', 'Plan']

/** What the same word stands for among an event's values. */
const NICKNAMES: Readonly<Record<string, string>> = {
  start: 'startup',
  new: 'startup',
  automatic: 'auto',
  permission: 'permission_prompt',
  permission_request: 'permission_prompt',
  idle: 'idle_prompt',
  exit: 'prompt_input_exit',
}

export function* checkMatcher(handler: Handler): Findings {
  const { matcher, event } = handler
  const subject = rowOf(handler).matcher
  if (isMatchAll(matcher) || /^\^?\.[*+]\$?$/.test(matcher)) return
  const at = handler.matcherAt ?? handler
  if (!subject) {
    const message = `${event} has nothing for ${quoted(matcher)} to test, so the handlers run every time.`
    yield found('matcher-ignored', at, message)
    return
  }
  const flaws = subject.as === 'base name' ? watchFlaws(matcher) : nameFlaws(handler, matcher)
  for (const { code, message, fix } of flaws) yield found(code, at, message, fix)
}

type Flaw = Omit<Finding, 'at'>

function* watchFlaws(matcher: string): Iterable<Flaw> {
  for (const piece of matcher.split('|').filter(each => /[*?\\^$([,]/.test(each))) {
    const message = `FileChanged watches a file named exactly ${quoted(piece)}: its matcher is a list of names, not a pattern.`
    yield {
      code: 'matcher-never-matches',
      message,
      fix: 'List the names, as in ".env|.envrc", or return "watchPaths" from SessionStart.',
    }
  }
}

function* nameFlaws(handler: Handler, matcher: string): Iterable<Flaw> {
  const subject = rowOf(handler).matcher
  const isTools = subject?.field === 'tool_name'
  const isClosed = isTools || !!subject?.values
  const open =
    subject?.field === 'agent_type' ? AGENTS : handler.event === 'Notification' ? NOTIFICATIONS : []
  const known = isTools ? TOOLS : (subject?.values ?? open)
  const missed = known.filter(name => !selects(handler, name))
  const traps = (missed.length > 0 ? missed : ['']).flatMap(name => {
    const match = testMatcher(matcher, subject, name)
    return (match.kind !== 'hit' && match.finding) || []
  })
  const trap = traps.find(({ code }) => code === 'matcher-is-rule') ?? traps[0]
  if (trap) {
    yield { code: trap.code, message: `The ${trap.why}. The handlers never run for it.`, fix: trap.fix }
    return
  }

  const pieces = piecesOf(matcher)
  const selectsNothing = missed.length === known.length && !(isTools && /mcp|__|^\W*\.[*+]\w/.test(matcher))
  const flaws = pieces.flatMap(piece => {
    if (isTools && /^mcp/i.test(piece)) return serverFlaw(piece, matcher, handler) ?? []
    const word = piece.trim().replace(/^\/|\/\w*$/g, '')
    const meant = !/^[\w-]+$/.test(word)
      ? undefined
      : isTools
        ? toolMeantBy(word)
        : (NICKNAMES[word] ?? nearMiss(word, known))
    // Beside a name that works, a foreign one is there for another agent.
    const isForeign = !selectsNothing && /^[a-z]+_/.test(word)
    if (!meant || !missed.includes(meant) || isForeign) return []
    const message = `${quoted(piece)} does not select ${quoted(meant)}, so the handlers never run for it.`
    return { code: 'matcher-never-matches' as const, message, fix: `Write ${quoted(meant)}.` }
  })
  yield* flaws
  if (flaws.length > 0 || !selectsNothing || !isClosed) return
  const what = isTools ? "a tool's name" : `\`${subject?.field}\``
  const fix = isTools
    ? 'Name the tool, as in "Bash" or "Edit|Write". Select commands and paths with the handler\'s "if".'
    : `Use one of ${known.join(', ')}.`
  yield {
    code: 'matcher-never-matches',
    message: `The matcher is tested against ${what}, and ${quoted(matcher)} fits none, so the handlers never run.`,
    fix,
  }
}

/** The alternatives of a list, or of a pattern that is only anchors and a group around one. */
function piecesOf(matcher: string): string[] {
  return matcher.replace(/^\^?(?:\((?:\?:)?([^()]*)\)|(.*?))\$?$/s, '$1$2').split(/[|,]/)
}

function serverFlaw(piece: string, matcher: string, { source }: Handler): Flaw | undefined {
  const name = piece.trim()
  const [, server, tool] = /^mcp__([\w-]+?)(?:__(.*))?$/.exec(name) ?? []
  if (/^mcp(?:[_:.-][a-z]|__[\w-]+:)/i.test(name) || name.startsWith('MCP')) {
    const message = `An MCP tool is named mcp__<server>__<tool>, so ${quoted(name)} selects none.`
    return { code: 'matcher-never-matches', message, fix: 'Write "mcp__<server>__.*".' }
  }
  if (/^[\w ,|-]+$/.test(matcher) && !tool) {
    const message = `${quoted(name)} is an exact name, and no tool has it, so the handlers never run for that server.`
    return {
      code: 'matcher-server-prefix',
      message,
      fix: `Write ${quoted(`mcp__${server ? `${server}__` : ''}.*`)}.`,
    }
  }
  const { plugin } = source
  if (!plugin || !server || !Object.hasOwn(plugin.mcpServers, server) || matcher.includes('plugin_'))
    return undefined
  const message = `The tools of the plugin's own server have its name in theirs, so ${quoted(name)} does not select them.`
  return {
    code: 'matcher-never-matches',
    message,
    fix: `Write ${quoted(`mcp__plugin_${plugin.name}_${server}__${tool ?? '.*'}`)}.`,
  }
}
