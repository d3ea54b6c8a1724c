import * as v from 'valibot'
import type { Fields } from '../data.ts'
import type { EventRow } from '../row.ts'
import { BLOCK_REFUSAL, type OutputField, type ResultSchema, resultSchema } from './results.ts'

export type HandlerType = 'command' | 'http' | 'mcp_tool' | 'prompt' | 'agent'

export const ANY_TYPE = ['command', 'http', 'mcp_tool', 'prompt', 'agent'] as const
export const NO_MODEL = ['command', 'http', 'mcp_tool'] as const
export const LOCAL_ONLY = ['command', 'mcp_tool'] as const

/** What a group's `matcher` is tested against. */
export interface MatcherSubject {
  /** A field of stdin. */
  readonly field: string
  /** The values that Claude Code sends, when they are a fixed set. */
  readonly values?: readonly string[]
  /** How the field's value is shortened first. */
  readonly as?: 'base name' | 'model name'
  /** Only letters, digits, `_` and `|` make a list of exact names here. */
  readonly isStrict?: true
}

/** What classic handlers can do at one event. */
export interface ClassicFacts<Output extends OutputField = OutputField> {
  readonly summary: string
  /** Absent when the event ignores matchers. */
  readonly matcher?: MatcherSubject
  /** What a block does. Absent when the event cannot be blocked. */
  readonly block?: string
  /** A block also ends the turn. */
  readonly blockEndsTurn?: true
  /** Which failures block. Default: those of a handler that fails closed. */
  readonly failuresBlock?: 'never' | 'timeouts' | 'always'
  /** The fields of `hookSpecificOutput` that are read. */
  readonly outputs: readonly Output[]
  /** What plain stdout becomes. Absent when it is dropped. */
  readonly text?: 'context' | 'instructions' | 'path'
  readonly types: readonly HandlerType[]
  /** In seconds, when the event shortens the default of the handler's type. */
  readonly timeout?: number
  /** `if` rules are tested. At any other event, a handler that has one never runs. */
  readonly testsRules?: true
  /** Commands get `CLAUDE_ENV_FILE`. */
  readonly hasEnvFile?: true
  /** The event's own fields of stdin, with realistic values. */
  example(cwd: string): Fields
}

export interface ClassicRow extends EventRow, ClassicFacts {
  readonly kind: 'classic'
  /** What a handler reads. Mods get the same as `input`, except at PreToolUse. */
  readonly stdin: v.GenericSchema & { readonly entries: v.ObjectEntries }
}

const TYPE_TIMEOUTS = { command: 600, http: 600, mcp_tool: 600, prompt: 30, agent: 60 }

/** In seconds. */
export function defaultTimeout({ timeout = Infinity }: ClassicFacts, type: HandlerType): number {
  return Math.min(TYPE_TIMEOUTS[type], timeout)
}

export const text = v.string()
export const maybeText = v.optional(text)
export const anyFields = v.record(text, v.unknown())

/** The fields of every event's stdin. */
export const COMMON_INPUT = {
  session_id: text,
  transcript_path: text,
  cwd: text,
  hook_event_name: text,
  prompt_id: maybeText,
  permission_mode: maybeText,
  agent_id: maybeText,
  agent_type: maybeText,
}

const COMMON_FIELDS = Object.keys(COMMON_INPUT)

type Stdin<Own extends v.ObjectEntries> = v.LooseObjectSchema<
  Omit<typeof COMMON_INPUT, keyof Own> & Own,
  undefined
>

/** A row that still knows the types of its schemas. */
export interface TypedRow<Own extends v.ObjectEntries, Output extends OutputField>
  extends Omit<ClassicRow, 'stdin' | 'input' | 'result'> {
  readonly stdin: Stdin<Own>
  readonly input: Stdin<Own>
  readonly result: ResultSchema<Output>
}

export function classicRow<Own extends v.ObjectEntries, Output extends OutputField = never>(
  own: Own,
  facts: ClassicFacts<Output> & { readonly servedBy?: 'host' },
): TypedRow<Own, Output> {
  const stdin: Stdin<Own> = v.looseObject({ ...COMMON_INPUT, ...own })
  // Where a block only means "keep working", a failed hook must never stand for one.
  const canRefuse = facts.block !== undefined && facts.failuresBlock !== 'never'
  return {
    kind: 'classic',
    servedBy: 'hookchain',
    stdin,
    input: stdin,
    result: resultSchema(facts.outputs),
    pinned: COMMON_FIELDS,
    ...(canRefuse && { refusal: BLOCK_REFUSAL }),
    ...facts,
  }
}
