import * as v from 'valibot'
import type { Sender } from '../types/records.ts'
import {
  boolean,
  maybe,
  maybeNumber,
  maybeString,
  maybeStrings,
  number,
  provider,
  string,
  strings,
  typed,
} from './fields.ts'
import { call, DENY, engineEvent, refusable } from './rows.ts'

const origin = typed<Sender>()
const configValue = v.union([boolean, string, number, strings])
const commandWords = { description: string, argumentHint: maybeString, isHidden: boolean }
const configWords = { label: string, description: maybeString, isHidden: boolean }

export const COMMAND_EVENTS = {
  'command.run': engineEvent({
    summary: 'A slash command runs.',
    servedBy: 'hookchain',
    pinned: { command: string, origin },
    restored: { presentation: typed<{ isFullscreen: boolean; columns: number; isColorless?: true }>() },
    open: { args: string },
    result: v.object({
      text: maybeString,
      context: maybeStrings,
      isTextDisplayOnly: maybe<true>(),
      exitCode: maybeNumber,
      ref: maybeNumber,
    }),
    // A refusal is shown as the command's output, so it cannot be told from an answer.
    refusal: { make: text => ({ text }), read: () => undefined },
  }),
  'command.describe': engineEvent({
    summary: 'Words the entry of a slash command in the menu.',
    servedBy: 'host',
    pinned: { command: string, immediate: boolean },
    restored: { provider },
    open: commandWords,
    result: v.object(commandWords),
  }),
  'command.list': call({ summary: 'Lists the slash commands.', servedBy: 'hookchain' }),
  'command.register': call({
    summary: 'Adds a slash command, which the plugin answers at `command.run`.',
    servedBy: 'hookchain',
    open: {
      name: string,
      description: string,
      argumentHint: maybeString,
      aliases: maybeStrings,
      immediate: maybe<true>(),
      isHidden: maybe<true>(),
      isTerminalOnly: maybe<true>(),
      isWorkspaceFree: maybe<true>(),
    },
  }),
  'config.set': engineEvent({
    summary: 'A row of the configuration is about to change.',
    servedBy: 'host',
    pinned: { key: string },
    restored: { previous: configValue, provider, origin },
    open: { value: configValue },
    result: refusable('deny', { value: configValue }),
    refusal: DENY,
  }),
  'config.describe': engineEvent({
    summary: 'Words a row of the configuration menu.',
    servedBy: 'host',
    pinned: { key: string },
    restored: { provider },
    open: configWords,
    result: v.object(configWords),
  }),
  'config.list': call({ summary: 'Lists the rows of the configuration.', servedBy: 'host' }),
}
