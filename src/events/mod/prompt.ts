import * as v from 'valibot'
import type { Fields } from '../data.ts'
import type { Decoration, InstructionFile, KeyPress, Sender, Surface } from '../types/records.ts'
import {
  boolean,
  fields,
  listOf,
  maybe,
  maybeBoolean,
  maybeNumber,
  maybeString,
  maybeStrings,
  number,
  objectOf,
  string,
  stringOrNull,
  strings,
  typed,
} from './fields.ts'
import { call, DENY, engineEvent, refusable, refusesWith } from './rows.ts'

const origin = typed<Sender>()
const decorations = v.optional(listOf<Decoration>())
const text = v.object({ text: string })
const context = {
  blocks: v.array(v.object({ name: string, text: string })),
  instructionFiles: v.optional(listOf<InstructionFile>()),
}

export const PROMPT_EVENTS = {
  'prompt.submit': engineEvent({
    summary: 'A prompt is on its way to the model.',
    servedBy: 'hookchain',
    pinned: { origin, wait: boolean },
    restored: { command: maybe<{ name: string; args: string }>(), isMeta: maybe<true>() },
    open: {
      text: string,
      context: maybeStrings,
      attachments: maybe<readonly { type: string; id?: string; mediaType?: string; filename?: string }[]>(),
      turnId: maybe<string>(),
    },
    result: refusable('drop', { text: string, context: maybeStrings, origin: maybe<Sender>() }),
    refusal: refusesWith('drop'),
  }),
  'prompt.fill': engineEvent({
    summary: 'Text is about to be put in the prompt box.',
    servedBy: 'host',
    restored: { origin },
    open: {
      text: string,
      mode: v.picklist(['replace', 'append', 'insert']),
      cursor: maybeNumber,
      decorations,
    },
    kept: ['mode'],
    result: v.object({ isFilled: boolean, refusal: maybe<string>() }),
  }),
  'prompt.suggest': engineEvent({
    summary: 'A next prompt is about to be suggested.',
    servedBy: 'host',
    restored: { origin },
    open: { text: string },
    result: v.object({ isShown: boolean }),
  }),
  'prompt.edit': engineEvent({
    summary: 'A person edits the prompt box.',
    servedBy: 'host',
    budgetMs: 50,
    restored: { origin, key: maybe<KeyPress>() },
    open: { text: string, cursor: number, start: number, end: number, inputText: string },
    result: v.object({ text: string, cursor: number, decorations }),
  }),
  'prompt.change': engineEvent({
    summary: 'The prompt box changed without being typed in.',
    servedBy: 'host',
    pinned: { text: string, cursor: number, origin },
    result: text,
  }),
  'prompt.autocomplete': engineEvent({
    summary: 'Collects completions for the word at the cursor.',
    servedBy: 'host',
    restored: { text: string, cursor: number, token: string, start: number },
    result: v.object({
      suggestions: v.array(v.object({ text: string, label: maybeString, description: maybeString })),
    }),
  }),
  'prompt.section': engineEvent({
    summary: 'Words one section of the system prompt. `null` leaves it out.',
    servedBy: 'host',
    pinned: { name: string },
    open: { text: stringOrNull },
    result: v.object({ text: stringOrNull, breakPromptCache: maybeBoolean }),
  }),
  'prompt.context': engineEvent({
    summary: 'Gathers the blocks of context that open a conversation.',
    servedBy: 'host',
    open: context,
    result: v.object(context),
  }),
  'prompt.compose': engineEvent({
    summary: 'Assembles the system prompt from its sections.',
    servedBy: 'host',
    restored: { model: string },
    open: {
      promptModel: string,
      surfaces: strings as v.GenericSchema<Surface[]>,
      tools: strings,
      outputStyle: v.nullable(objectOf<{ name: string; isKeepingCodingInstructions: boolean }>()),
      traits: strings,
    },
    result: v.object({
      sections: v.array(v.object({ id: string, text: string, scope: v.picklist(['shared', 'session']) })),
    }),
  }),
  'prompt.attachment': engineEvent({
    summary: 'Words a reminder that is added to the conversation. `null` leaves it out.',
    servedBy: 'host',
    pinned: { type: string },
    restored: { origin, agentId: maybeString, detail: maybe<Fields>() },
    open: { text: string },
    result: v.object({ text: stringOrNull }),
  }),
  'prompt.mention': engineEvent({
    summary: 'A file that a prompt mentions is about to be read.',
    servedBy: 'host',
    restored: { mention: string, agentId: maybeString },
    open: { path: string, offset: maybeNumber, limit: maybeNumber },
    result: refusable('deny', { type: stringOrNull, context: maybeStrings }),
    refusal: DENY,
  }),
  'prompt.read': call({ summary: 'Reads the prompt box.', servedBy: 'host' }),
  'prompt.paint': call({
    summary: 'Styles spans of the prompt box.',
    servedBy: 'host',
    open: { text: maybeString, decorations: typed<readonly Decoration[]>() },
  }),
  'skill.prompt': engineEvent({
    summary: 'Words the prompt of a skill.',
    servedBy: 'hookchain',
    pinned: { skill: string },
    restored: { source: string, pluginName: maybeString, path: maybeString, frontmatterProblem: maybeString },
    open: { text: string, frontmatter: fields },
    kept: ['frontmatter'],
    result: text,
  }),
  'attribution.text': engineEvent({
    summary: 'Words the credit line of a commit or pull request.',
    servedBy: 'host',
    pinned: { kind: typed<'commit' | 'pr' | 'exemption' | 'remedy'>() },
    open: { text: string },
    result: text,
  }),
}
