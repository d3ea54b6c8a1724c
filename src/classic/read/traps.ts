// Output that is no error, and yet does not do what its author meant.
import { OUTPUT_FIELDS } from '../../events/classic/results.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { type Finding, quoted, withDetail } from '../finding.ts'
import type { Printed } from '../handlers/reply.ts'
import type { Firing } from '../scene.ts'
import { UNIVERSAL_FIELDS } from './output.ts'
import { embeddedObject, setsOutputField } from './stdout.ts'

/** Keys of valid JSON that nothing reads. */
export function* unreadKeys(fields: Fields, { event, row, stdin }: Firing): Generator<Finding> {
  // Many scripts pass their stdin on to stdout.
  const outer = Object.keys(fields).filter(
    key => !Object.hasOwn(UNIVERSAL_FIELDS, key) && !Object.hasOwn(stdin, key),
  )
  const misplaced = outer.filter(key => Object.hasOwn(OUTPUT_FIELDS, key))
  const unknown = outer.filter(key => !misplaced.includes(key))
  if (misplaced.length > 0) {
    const [sit, it] = misplaced.length > 1 ? ['sit', 'them'] : ['sits', 'it']
    const why = `${misplaced.join(' and ')} ${sit} outside hookSpecificOutput, where nobody reads ${it}`
    const fix = `Print { "hookSpecificOutput": { "hookEventName": "${event}", "${misplaced[0]}": … } }.`
    yield { code: 'output-misplaced', why, fix }
  }
  if (unknown.length > 0)
    yield { code: 'output-unknown-field', why: `nothing reads ${quoted(...unknown.slice(0, 5))}` }

  const read: readonly string[] = ['hookEventName', ...row.outputs]
  const inner = Object.keys(fields.hookSpecificOutput ?? {}).filter(key => !read.includes(key))
  if (inner.length > 0) {
    const why = `${quoted(...inner.slice(0, 5))} in hookSpecificOutput is not read at this event`
    yield { code: 'output-ignored', why, fix: `Use only what ${event} reads there: ${read.join(', ')}.` }
  }
}

/** Plain stdout that was meant as an answer, or that goes nowhere. */
export function* unreadText(text: string, stderr: string, { row }: Firing): Generator<Finding> {
  const buried = findAnswer(text)
  const onStderr = buried ? undefined : findAnswer(stderr)
  if (buried) {
    const side = text.endsWith('}') ? 'before' : 'after'
    yield {
      code: 'output-not-json',
      why: `text ${side} the JSON made it plain text, so its ${nameOf(buried)} was not read`,
    }
  } else if (onStderr) {
    yield {
      code: 'output-on-stderr',
      why: `its JSON went to stderr, so its ${nameOf(onStderr)} was not read`,
    }
  } else if (text && !row.text) {
    yield { code: 'output-text-dropped', why: withDetail('plain stdout goes nowhere at this event', text) }
  }
}

const MISSING_COMMAND = /: (?:command )?not found\r?$/m
const UNOPENED_STREAM = /\/dev\/std(?:in|out|err)/

/** A shell script goes on after one of its commands fails, so a guard can succeed without having checked anything. */
export function* hiddenFailures({ exit, stderr }: Printed): Generator<Finding> {
  if (/no such device/i.test(stderr) && UNOPENED_STREAM.test(stderr)) {
    yield { code: 'stream-opened-by-path', why: 'it could not open one of its streams by its path in /dev' }
  }
  if (exit === 0 && MISSING_COMMAND.test(stderr)) {
    const line = stderr.split('\n').find(each => MISSING_COMMAND.test(each)) ?? stderr
    yield {
      code: 'inner-command-not-found',
      why: withDetail('it exited 0, but a command in it was not found', line),
    }
  }
}

function findAnswer(text: string): Fields | undefined {
  const candidates = [embeddedObject(text), embeddedObject(text, text.lastIndexOf('\n{'))]
  return candidates.find(fields => fields && setsOutputField(fields))
}

function nameOf(answer: Fields): string {
  const specific = isFields(answer.hookSpecificOutput) ? answer.hookSpecificOutput : answer
  const behavior = isFields(specific.decision) ? specific.decision.behavior : undefined
  if ((specific.permissionDecision ?? behavior) === 'deny') return 'denial'
  return answer.decision === 'block' ? 'block' : 'answer'
}

/** `updatedInput` is the whole input, which authors often take for a patch. */
export function* droppedArguments(updatedInput: Fields | null, { stdin }: Firing): Generator<Finding> {
  if (!updatedInput || !isFields(stdin.tool_input)) return
  const dropped = Object.keys(stdin.tool_input).filter(key => !Object.hasOwn(updatedInput, key))
  if (dropped.length > 0)
    yield { code: 'input-fields-dropped', why: `updatedInput drops ${quoted(...dropped)}` }
}
