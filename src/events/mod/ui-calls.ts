import * as v from 'valibot'
import type { Fields } from '../data.ts'
import type { AudioClip, Sender, Surface } from '../types/records.ts'
import { maybe, maybeBoolean, maybeNumber, maybeString, string, typed } from './fields.ts'
import { call } from './rows.ts'

const CACHED_EVENTS = [
  'ui.render',
  'ui.offer',
  'prompt.section',
  'prompt.context',
  'prompt.attachment',
  'tool.describe',
  'tool.list',
  'tool.offer',
  'command.describe',
  'config.describe',
] as const

export const UI_CALLS = {
  'ui.toast': call({
    summary: 'Shows a passing message.',
    servedBy: 'hookchain',
    open: {
      text: string,
      key: maybeString,
      timeoutMs: maybeNumber,
      place: maybe<'bar'>(),
      position: maybe<'top' | 'bottom'>(),
      priority: maybe<'low' | 'medium'>(),
      isRemoval: maybe<true>(),
    },
  }),
  'ui.status': call({
    summary: "Sets or clears the plugin's status line.",
    servedBy: 'hookchain',
    open: { text: maybeString },
  }),
  'ui.log': call({
    summary: 'Writes a line for the person, or to the debug log.',
    servedBy: 'hookchain',
    open: { text: string, to: v.picklist(['transcript', 'debug']) },
  }),
  'ui.notice': call({
    summary: 'Sets or clears a note on a tool call.',
    servedBy: 'hookchain',
    open: { tool_use_id: string, text: maybeString },
  }),
  'ui.invalidate': call({
    summary: 'Asks for an event whose answer is cached to be raised again.',
    servedBy: 'hookchain',
    open: { event: v.picklist(CACHED_EVENTS), agentId: maybeString },
  }),
  'ui.open': call({
    summary: 'Opens a pane.',
    servedBy: 'hookchain',
    pinned: { id: string },
    open: {
      title: maybeString,
      rows: maybeNumber,
      columns: maybeNumber,
      placement: maybe<'widget' | 'full'>(),
      backgroundColor: maybeString,
      focus: maybe<true>(),
      closeOnEscape: maybe<true>(),
      holdToasts: maybe<true>(),
      wait: maybe<true>(),
    },
  }),
  'ui.close': call({
    summary: 'Closes a pane.',
    servedBy: 'hookchain',
    pinned: { id: string, origin: typed<Sender>() },
    open: { value: maybe<unknown>() },
  }),
  'ui.panes': call({ summary: "Lists the plugin's open panes.", servedBy: 'hookchain' }),
  'ui.place': call({
    summary: 'Places a drawing in the transcript.',
    servedBy: 'hookchain',
    open: { id: string },
  }),
  'ui.selection': call({ summary: 'Reads the selected text.', servedBy: 'host' }),
  'ui.copy': call({
    summary: 'Puts text on the clipboard.',
    servedBy: 'host',
    open: { text: string, surface: maybe<Surface>() },
  }),
  'ui.view': call({
    summary: "Shows an agent's transcript, or the main one.",
    servedBy: 'host',
    open: { agentId: maybeString },
  }),
  'ui.notify': call({
    summary: 'Sends a desktop notification.',
    servedBy: 'hookchain',
    open: {
      text: string,
      title: maybeString,
      key: maybeString,
      delayMs: maybeNumber,
      at: maybeNumber,
      untilBack: maybeBoolean,
    },
  }),
  'ui.cancelNotify': call({
    summary: 'Withdraws a notification that is not yet sent.',
    servedBy: 'host',
    open: { key: string },
  }),
  'ui.blit': call({
    summary: 'Repaints a `Raster` or an `Image` in place.',
    servedBy: 'hookchain',
    pinned: { requestId: string, key: string },
    open: {
      cells: maybeString,
      source: maybe<Fields>(),
      columns: maybeNumber,
      rows: maybeNumber,
    },
  }),
  'theme.set': call({
    summary: "Sets the plugin's theme.",
    servedBy: 'host',
    open: {
      backdrop: maybe<Fields>(),
      colors: maybe<Fields>(),
      sound: maybe<Fields>(),
      style: maybe<Fields>(),
      overrideColorScheme: maybe<'light' | 'dark'>(),
    },
  }),
  'theme.clear': call({ summary: "Removes the plugin's theme.", servedBy: 'host' }),
  'audio.play': call({
    summary: 'Plays a sound.',
    servedBy: 'host',
    open: { clip: typed<AudioClip>(), shouldLoop: typed<boolean>(), gain: maybeNumber },
  }),
  'audio.speak': call({
    summary: 'Reads a text aloud.',
    servedBy: 'host',
    open: { text: string, voice: maybeString },
  }),
}
