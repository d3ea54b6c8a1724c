import * as v from 'valibot'
import type { Fields } from '../data.ts'
import type { ModelMessage, ModelTool } from '../model.ts'
import type { Effort, TextBlock, Usage } from '../types/records.ts'
import {
  listOf,
  maybe,
  maybeBoolean,
  maybeNumber,
  maybeString,
  number,
  string,
  strings,
  typed,
} from './fields.ts'
import { call, engineEvent } from './rows.ts'

const ending = { stopReason: typed<string | null>(), usage: typed<Usage | null>() }

const effort = v.picklist<Effort[]>(['low', 'medium', 'high', 'xhigh', 'max'])

const stepChunk = v.variant('kind', [
  v.object({ kind: v.literal('text'), index: number, text: string }),
  v.object({ kind: v.literal('thinking'), index: number, text: string }),
  v.object({ kind: v.literal('tool'), index: number, id: string, name: string }),
  v.object({ kind: v.literal('input'), index: number, json: string }),
  v.object({ kind: v.literal('stop'), ...ending }),
  v.object({ kind: v.literal('engine'), ref: number }),
])

export const TURN_EVENTS = {
  'turn.start': engineEvent({
    summary: 'A turn starts.',
    servedBy: 'hookchain',
    restored: { agentId: maybeString },
    open: { text: typed<string>(), turnId: string },
    result: v.object({ turnId: string }),
  }),
  'turn.step': engineEvent({
    summary: 'One request to the model, with its reply as a stream.',
    servedBy: 'host',
    pinned: { turnId: string, index: number, messageCount: number },
    restored: { agentId: maybeString },
    open: { model: string, effort: v.optional(v.union([effort, number])) },
    chunk: stepChunk,
    result: v.object({
      turnId: string,
      index: number,
      answer: string,
      toolUses: listOf<{ name: string; input: unknown }>(),
      ...ending,
    }),
  }),
  'turn.complete': engineEvent({
    summary: 'A turn has ended.',
    servedBy: 'hookchain',
    restored: { agentId: maybeString },
    open: {
      answer: string,
      turnId: typed<string>(),
      reason: typed<'answer' | 'aborted' | 'refusal' | 'error'>(),
      durationMs: typed<number>(),
      isAborted: typed<boolean>(),
      usage: maybe<Usage>(),
      refusal: maybe<{ category: string | null; explanation: string | null }>(),
    },
    result: v.object({ text: string, usage: maybe<Usage>() }),
  }),
  'turn.abort': call({ summary: 'Stops a running turn.', servedBy: 'host', open: { turnId: string } }),
  'model.complete': call({
    summary: 'Asks a model one question, outside the conversation.',
    servedBy: 'host',
    open: {
      model: string,
      prompt: string,
      system: maybeString,
      promptBlocks: maybe<readonly TextBlock[]>(),
      promptMessages: maybe<readonly ModelMessage[]>(),
      systemBlocks: maybe<readonly TextBlock[]>(),
      tools: maybe<readonly ModelTool[]>(),
      from: maybe<{ agentId?: string; upTo?: string }>(),
      schema: maybe<Fields>(),
      effort: maybe<Effort>(),
      thinking: maybeBoolean,
      maxTokens: maybeNumber,
      timeoutMs: maybeNumber,
    },
  }),
  'model.classify': call({
    summary: 'Has a model pick one label for a text.',
    servedBy: 'host',
    open: { text: string, labels: strings, options: maybe<{ model?: string }>() },
  }),
  'model.fork': call({
    summary: 'Asks a side question over the conversation so far.',
    servedBy: 'host',
    open: { prompt: string, effort: maybe<Effort>() },
  }),
}
