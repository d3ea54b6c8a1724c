import * as v from 'valibot'
import { CLASSIC_EVENTS, type ClassicRow, isClassicEvent } from '../events/classic/table.ts'
import { nearMiss } from '../events/near-miss.ts'
import type { Position } from '../events/problem.ts'
import type { Located } from './files/document.ts'
import { isRemark, type Reader } from './files/reader.ts'
import { fields, fit, flag, mapOf, number, objectOf, oneOf, type Shape, text, texts } from './files/shape.ts'
import type { Handler, HandlerSource } from './types.ts'

const EVENT_NAMES = Object.keys(CLASSIC_EVENTS)

/** Where a broken handler may be the one that would have overruled another's allow. */
const DECIDING_EVENTS = ['PreToolUse', 'PermissionRequest']

/** Claude Code words its notices with these. They are no mistake, and decide nothing. */
const WORDING_FIELDS = ['rewakeMessage', 'rewakeSummary']

const onFailure = v.optional(oneOf(['block', 'continue']))
const common = {
  if: v.optional(text),
  timeout: v.optional(v.pipe(number, v.gtValue(0, 'more than 0 seconds'))),
  statusMessage: v.optional(text),
  once: v.optional(flag),
}
const HANDLER_ONLY = [...Object.keys(common), 'async']
const modelFields = { ...common, prompt: text, model: v.optional(text), continueOnBlock: v.optional(flag) }

const HANDLER_SHAPES = {
  command: v.object({
    ...common,
    type: v.literal('command'),
    command: text,
    args: v.optional(texts),
    shell: v.optional(oneOf(['bash', 'powershell'])),
    async: v.optional(flag),
    asyncRewake: v.optional(flag),
    onFailure,
  }),
  http: v.object({
    ...common,
    type: v.literal('http'),
    url: v.pipe(text, v.url('a whole URL')),
    headers: v.optional(mapOf(text)),
    allowedEnvVars: v.optional(texts),
    onFailure,
  }),
  mcp_tool: v.object({
    ...common,
    type: v.literal('mcp_tool'),
    server: text,
    tool: text,
    input: v.optional(fields),
    arguments: v.optional(fields),
  }),
  prompt: v.object({ ...modelFields, type: v.literal('prompt') }),
  agent: v.object({ ...modelFields, type: v.literal('agent') }),
}

type Written = v.InferOutput<(typeof HANDLER_SHAPES)[Handler['type']]>

const TYPED = objectOf({ type: oneOf(['command', 'http', 'mcp_tool', 'prompt', 'agent']) })
const GROUPS = v.array(v.unknown(), 'a list of groups')
const GROUP = objectOf({ matcher: v.optional(text), hooks: v.array(v.unknown(), 'a list of handlers') })
const GROUP_FIX =
  'Write each event as [{ "matcher": "…", "hooks": [{ "type": "command", "command": "…" }] }].'

/** Reads one file's `{ Event: [group] }` objects. What is malformed is reported and left out. */
export function readHandlers(tables: readonly Located[], source: HandlerSource, reader: Reader): Handler[] {
  let mayAllow = true

  function check<Value>(
    event: string,
    shape: Shape<Value>,
    at: Located,
    subject: string,
    fix?: string,
  ): Value | undefined {
    const { value, mismatches } = fit(shape, at, subject)
    for (const mismatch of mismatches) {
      const isDeciding = DECIDING_EVENTS.includes(event)
      const cost = `It does not run${isDeciding ? ', and no allow from this file counts' : ''}.`
      reader.report('invalid-handler', mismatch.at, `${mismatch.message} ${cost}`, fix)
      mayAllow &&= !isDeciding
    }
    return value
  }

  function readGroup(event: string, group: Located): Handler[] {
    const subject = `this ${event} group`
    const checked = check(event, GROUP, group, subject, GROUP_FIX)
    if (!checked) return []
    reader.warnOfUnknown(group, ['matcher', 'hooks', ...HANDLER_ONLY], subject)
    for (const key of HANDLER_ONLY.filter(each => group.at(each).isPresent)) {
      const message = `"${key}" is a field of a handler, so it has no effect on ${subject}.`
      reader.report('unknown-field', group.at(key), message, 'Move it into each handler.')
    }
    const { matcher } = checked
    const matching = matcher === undefined ? {} : { matcher, matcherAt: positionOf(group.at('matcher')) }
    return group
      .at('hooks')
      .items()
      .flatMap(entry => {
        const written = readHandler(event, entry)
        const site = { plugin: reader.name, ...positionOf(entry) }
        return written ? [{ ...written, ...matching, ...site, event, source, mayAllow }] : []
      })
  }

  function readHandler(event: string, entry: Located): Written | undefined {
    const type = check(event, TYPED, entry, `this ${event} handler`)?.type
    if (!type) return undefined
    const subject = `this ${type} handler`
    const shape = HANDLER_SHAPES[type]
    reader.warnOfUnknown(entry, [...Object.keys(shape.entries), ...WORDING_FIELDS], subject)
    const written = check<Written>(event, shape, entry, subject)
    if (written?.type !== 'mcp_tool') return written
    const { arguments: formerInput, ...rest } = written
    return { input: formerInput, ...rest }
  }

  const handlers = tables
    .flatMap(table => readEvents(table, reader))
    .flatMap(([event, groups]) =>
      check(event, GROUPS, groups, `"${event}"`, GROUP_FIX)
        ? groups.items().flatMap(group => readGroup(event, group))
        : [],
    )
  for (const handler of handlers) {
    const why = whyUnsupported(handler)
    if (why) reader.report('handler-type-unsupported', handler, `${why}, so this one never runs.`)
    if (handler.type === 'command' && handler.command.trim() === '') {
      reader.report('nothing-declared', handler, 'The command is empty, so it lets everything through.')
    }
  }
  return handlers.map(handler => ({ ...handler, mayAllow }))
}

export function whyUnsupported({ event, type }: Handler): string | undefined {
  const row: ClassicRow | undefined = isClassicEvent(event) ? CLASSIC_EVENTS[event] : undefined
  return row?.types.includes(type) ? undefined : `${event} takes no ${type} handlers`
}

function readEvents(table: Located, reader: Reader): [string, Located][] {
  if (Array.isArray(table.value)) {
    const message = '"hooks" must be an object with a key for each event, so nothing in this list runs.'
    reader.fail('invalid-handler', table, message, GROUP_FIX)
    return []
  }
  reader.take(fields, table, 'invalid-handler', '"hooks"')
  return table.entries().filter(([name, groups]) => {
    if (isClassicEvent(name)) return true
    if (name === 'hooks') {
      const message = 'The events are inside one "hooks" too many, so their handlers never run.'
      reader.report('misplaced-hooks', groups, message, 'Remove the inner "hooks" level.')
    } else if (!isRemark(name)) {
      const meant = nearMiss(name, EVENT_NAMES)
      const message = `${JSON.stringify(name)} is not a classic event, so its handlers never run.`
      reader.report('unknown-hook-event', groups, message, meant && `Write "${meant}".`)
    }
    return false
  })
}

/** Reports events at the top level of a file that should have them under `hooks`. */
export function reportBareEvents(root: Located, reader: Reader): void {
  for (const [name, groups] of root.entries()) {
    if (!isClassicEvent(name)) continue
    reader.report('misplaced-hooks', groups, `"${name}" is outside "hooks", so its handlers never run.`)
  }
}

function positionOf({ file, line }: Position): Position {
  return { file, line }
}
