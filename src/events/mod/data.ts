import * as v from 'valibot'
import type { Fields } from '../data.ts'
import { maybe, maybeCount, maybeString, string, strings, typed } from './fields.ts'
import { call } from './rows.ts'

const servedBy = 'hookchain'
const path = string
const ifVersion = maybeCount
/** A write that lost its condition on the way would overwrite another. */
const kept = ['ifVersion'] as const
const address = { plugin: string, key: string, id: maybeString }

/** Calls that read or write data: files, the store, state, settings and the environment. */
export const DATA_CALLS = {
  'fs.read': call({
    summary: 'Reads a file as text or bytes.',
    servedBy,
    open: { path, as: v.picklist(['text', 'bytes']), offset: maybeCount, length: maybeCount },
  }),
  'fs.write': call({
    summary: 'Writes a file.',
    servedBy,
    open: { path, text: string, base64: maybeString, ifVersion },
    kept,
  }),
  'fs.remove': call({ summary: 'Removes a file.', servedBy, open: { path, ifVersion }, kept }),
  'fs.rename': call({ summary: 'Moves a file.', servedBy, open: { from: path, to: path } }),
  'fs.copy': call({ summary: 'Copies a file.', servedBy, open: { from: path, to: path } }),
  'fs.list': call({ summary: 'Lists a folder.', servedBy, open: { path } }),
  'fs.exists': call({ summary: 'Tells whether a path exists.', servedBy, open: { path } }),
  'fs.stat': call({ summary: 'Describes a path.', servedBy, open: { path, resolve: typed<boolean>() } }),
  'fs.ancestors': call({
    summary: 'Reads files of given names from a folder and those above it.',
    servedBy,
    open: { names: strings, of: maybeString, below: maybeString },
  }),
  'store.get': call({
    summary: "Reads a key of the plugin's store, which outlasts the session.",
    servedBy,
    open: { key: string, isVersioned: maybe<true>() },
  }),
  'store.set': call({
    summary: 'Writes a key of the store.',
    servedBy,
    open: { key: string, value: typed<unknown>(), ifVersion },
    kept,
  }),
  'store.delete': call({
    summary: 'Removes a key of the store.',
    servedBy,
    open: { key: string, ifVersion },
    kept,
  }),
  'store.keys': call({ summary: 'Lists the keys of the store.', servedBy }),
  'state.get': call({ summary: "Reads a value of the session's shared state.", servedBy, pinned: address }),
  'state.set': call({
    summary: 'Writes a value of the shared state, and redraws what read it.',
    servedBy,
    pinned: address,
    restored: { previous: maybe<unknown>(), ifVersion },
    open: { value: typed<unknown>(), lasts: maybe<'transcript'>() },
  }),
  'settings.read': call({
    summary: 'Reads the settings, merged or from one source.',
    servedBy,
    restored: { source: maybe<'user' | 'project' | 'local' | 'flag' | 'policy'>() },
    open: { layers: typed<readonly { source: string; settings: Fields }[]>() },
    kept: ['layers'],
  }),
  'env.get': call({ summary: 'Reads an environment variable.', servedBy, pinned: { name: string } }),
  'env.set': call({
    summary: 'Sets or unsets an environment variable for the session.',
    servedBy,
    pinned: { name: string },
    open: { value: maybeString },
  }),
}
