// Fields that a script reads and its event does not have.
import { quoted } from '../../classic/finding.ts'
import type { Handler } from '../../config/types.ts'
import { nearMiss } from '../../events/near-miss.ts'
import { type Findings, found } from '../finding.ts'
import { type InputRead, lineAt, mayReadStdin } from '../scripts/script.ts'
import { argumentMeantBy, argumentsOf, TOOLS } from '../tools.ts'
import { refusalsIn, rowOf, type Subject, toolsOf } from './subject.ts'

/** What people take a field to be called. */
const NICKNAMES: readonly (readonly [RegExp, string])[] = [
  [/^(?:tool|name)$/, 'tool_name'],
  [
    /^(?:input|inputs|args|arguments|params|parameters|tool_(?:args|arguments|params|parameters))$/,
    'tool_input',
  ],
  [/^(?:output|result|response|tool_output|tool_result)$/, 'tool_response'],
  [/^(?:message|text|content|input|user_(?:prompt|input|message))$/, 'prompt'],
  [/^(?:event|event_name|hook_event|hook_type)$/, 'hook_event_name'],
  [/^(?:stop_active|hook_active)$/, 'stop_hook_active'],
]
const COMMON_ARGUMENTS = ['command', 'file_path', 'new_string', 'content']
const OF_TOOL_EVENTS = ['tool_name', 'tool_input', 'tool_response']

export function* checkInput({ script, sharers, fate, hasArguments, handler }: Subject): Findings {
  if (fate === 'handled' && !script.source.file) return
  const { reads, argumentAt, source } = script
  // A script that only labels its work with the tool's name loses nothing when there is no tool.
  const isLabel = ({ path, equals }: InputRead): boolean =>
    path[0] === 'tool_name' && !equals && refusalsIn(script).length === 0
  const mistakes = reads.flatMap(read =>
    isLabel(read) ? [] : [...checkField(read, reads, sharers, source.text)],
  )
  yield* mistakes.filter((each, at) => mistakes.findIndex(({ message }) => message === each.message) === at)
  const isOption = argumentAt && /=\s*["']?--\w/.test(lineAt(source, argumentAt))
  if (argumentAt && !isOption && !hasArguments && fate === 'passed' && !mayReadStdin(source)) {
    const message = 'The script reads an argument, but gets none: the event comes as JSON on stdin.'
    yield found('input-field-unknown', argumentAt, message, 'Read the event from stdin.')
  }
  const content = reads.find(({ path }) => path.join('.') === 'tool_input.content')
  const isBlind = !source.text.includes('new_string') && !reads.some(({ equals }) => equals === 'Write')
  if (
    content &&
    isBlind &&
    handler.matcher?.includes('Edit') &&
    toolsOf(handler).includes('Edit') &&
    refusalsIn(script).length > 0
  ) {
    const message = 'The matcher selects Edit, whose text is in `new_string`, so every edit passes unread.'
    yield found('input-field-unknown', content.at, message, 'Read `new_string` too.')
  }
}

/** `reads` are all that the same code reads. A wrong name beside the right one is a fallback. */
export function* checkField(
  read: InputRead,
  reads: readonly InputRead[],
  handlers: readonly Handler[],
  text = '',
): Findings {
  const { at, path, equals } = read
  const [field = '', argument] = path
  const fields = handlers.flatMap(handler => Object.keys(rowOf(handler).stdin.entries))
  const mentions = (name: string): boolean =>
    text.includes(name) || reads.some(each => each.path.includes(name))
  const report = (owner: string, name: string, fix: string): Findings => [
    found('input-field-unknown', at, `${owner} has no ${quoted(name)}, so this is always empty.`, fix),
  ]
  const input = `The input of ${handlers[0]?.event}`
  if (!fields.includes(field)) {
    const meant =
      NICKNAMES.find(([nickname, name]) => nickname.test(field) && fields.includes(name))?.[1] ??
      nearMiss(field, fields)
    const isRead = (name: string): boolean =>
      name === 'prompt' ? /[."']prompt\b/.test(text) : mentions(name)
    if (meant) {
      if (!isRead(meant)) yield* report(input, field, `Read ${quoted(meant)}.`)
    } else if (COMMON_ARGUMENTS.includes(field) && fields.includes('tool_input')) {
      if (!mentions('tool_input')) yield* report(input, field, `Read ${quoted(`tool_input.${field}`)}.`)
    } else if (OF_TOOL_EVENTS.includes(field) && !mentions('hook_event_name')) {
      yield* report(
        input,
        field,
        `Move the handler to ${field === 'tool_response' ? 'PostToolUse' : 'a tool event'}.`,
      )
    }
  } else if (field === 'tool_input' && argument) {
    const tools = handlers.some(({ matcher }) => !/^[A-Za-z|, ^$()]+$/.test(matcher ?? ''))
      ? []
      : handlers.flatMap(toolsOf)
    const known = argumentsOf(tools)
    if (!known || reads.some(each => each.path[0] === field && known.includes(each.path[1] ?? ''))) return
    const meant = argumentMeantBy(argument, known)
    if (meant && mentions(meant) && meant !== 'command') return
    yield* report(
      `The input of ${[...new Set(tools)].join(' or ')}`,
      argument,
      meant ? `Read ${quoted(meant)}.` : `It has ${known.join(', ')}. Is the matcher right?`,
    )
  } else if (field === 'tool_name' && equals) {
    const meant = TOOLS.find(tool => tool.toLowerCase() === equals.toLowerCase())
    if (!meant || reads.some(each => each.equals === meant)) return
    yield found(
      'matcher-wrong-case',
      at,
      `The tool's name is ${quoted(meant)}, so it never equals ${quoted(equals)}.`,
    )
  }
}
