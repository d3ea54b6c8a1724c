import * as v from 'valibot'
import type { HttpInit, RunInit } from '../types/records.ts'
import { maybe, maybeString, number, string, strings, typed } from './fields.ts'
import { call } from './rows.ts'

const servedBy = 'hookchain'
const wait = { ms: number }
const argv = v.pipe(strings, v.nonEmpty('The field `argv` must name a program.'))
const program = {
  argv,
  cwd: maybeString,
  env: maybe<Readonly<Record<string, string>>>(),
  sandbox: maybe<true>(),
}
const child = { token: string, subject: typed<{ argv: readonly string[]; cwd: string; pid?: number }>() }

/** Calls that reach the clock, the network and other programs. */
export const SYSTEM_CALLS = {
  'clock.now': call({ summary: 'Gives the time in milliseconds.', servedBy }),
  'clock.sleep': call({ summary: "Waits. The wait counts against the hook's budget.", servedBy, open: wait }),
  'clock.after': call({ summary: 'Runs a function once, later.', servedBy, open: wait }),
  'clock.every': call({ summary: 'Runs a function again and again.', servedBy, open: wait }),
  'http.fetch': call({
    summary: 'Makes an HTTP request.',
    servedBy,
    open: { url: string, init: maybe<HttpInit>() },
  }),
  'process.run': call({
    summary: 'Runs a program to its end, without a shell.',
    servedBy,
    open: { argv, init: maybe<RunInit>() },
  }),
  'process.spawn': call({
    summary: 'Runs a program and streams its output.',
    servedBy,
    restored: { child: maybeString },
    open: { ...program, input: maybeString, base64: maybeString },
    chunk: v.object({ stream: v.picklist(['stdout', 'stderr']), text: string, base64: maybeString }),
  }),
  'process.hookEnv': call({ summary: 'Gives the variables that a classic hook would get.', servedBy }),
  'process.open': call({
    summary: 'Starts a program that stays open, and gives a token for it.',
    servedBy,
    open: program,
  }),
  'process.send': call({
    summary: 'Writes to an open program.',
    servedBy,
    restored: child,
    open: { text: string, base64: maybeString },
  }),
  'process.end': call({ summary: 'Closes the input of an open program.', servedBy, restored: child }),
  'process.read': call({
    summary: 'Reads the next output of an open program, or its exit.',
    servedBy,
    restored: child,
    open: { as: typed<'text' | 'bytes'>() },
  }),
  'process.signal': call({
    summary: 'Sends a signal to an open program.',
    servedBy,
    restored: child,
    open: { signal: string, to: typed<'child' | 'group'>() },
  }),
  'process.close': call({ summary: 'Ends an open program.', servedBy, restored: child }),
  'wasm.compile': call({
    summary: 'Compiles a WebAssembly module.',
    servedBy,
    pinned: { path: maybeString },
    open: { base64: string },
  }),
}
