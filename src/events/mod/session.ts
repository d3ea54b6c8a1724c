import * as v from 'valibot'
import type { Fields } from '../data.ts'
import type {
  ContextUsage,
  Message,
  RateLimit,
  Sender,
  Surface,
  TranscriptRow,
  Viewport,
} from '../types/records.ts'
import { boolean, maybe, maybeNumber, maybeString, objectOf, string, strings, typed } from './fields.ts'
import { call, DENY, engineEvent, refusable, refusesWith } from './rows.ts'

const origin = typed<Sender>()
const surface = typed<Surface>()
const client = v.object({ clientId: string })
const messages = v.array(objectOf<Message>())
const row = objectOf<TranscriptRow>()

export const SESSION_EVENTS = {
  'session.start': engineEvent({
    summary: 'A session starts. The usual place to register commands and tools.',
    servedBy: 'hookchain',
    open: { cwd: string, surface: typed<Surface | null>(), isInteractive: typed<boolean>() },
    result: v.object({ cwd: string }),
  }),
  'session.end': engineEvent({
    summary: 'A session ends. All its hooks share 1.5 seconds.',
    servedBy: 'hookchain',
    pinned: { reason: string, sessionId: string, resume: typed<{ id: string }>() },
    result: v.object({ sessionId: string }),
  }),
  'session.receive': engineEvent({
    summary: 'A message arrives from outside the conversation.',
    servedBy: 'host',
    pinned: { origin },
    restored: {
      agentId: maybeString,
      event: maybe<{ source: string; kind: string; from?: string; data: Fields }>(),
    },
    open: { text: string },
    result: refusable('consumed', { text: string }),
    refusal: refusesWith('consumed'),
  }),
  'session.append': engineEvent({
    summary: 'A row is about to join the transcript.',
    servedBy: 'host',
    restored: { door: string, origin, uuid: string, agentId: maybeString },
    open: { message: row },
    result: refusable('deny', { message: row, uuid: typed<string>() }),
    refusal: DENY,
  }),
  'session.send': engineEvent({
    summary: 'A message is about to go to another session or agent.',
    servedBy: 'host',
    pinned: { origin },
    restored: { agentId: maybeString },
    open: { to: string, text: string },
    result: v.object({ isDelivered: boolean, reason: maybeString }),
    refusal: {
      make: reason => ({ isDelivered: false, reason }),
      read: result => (result.isDelivered === false ? String(result.reason ?? '') : undefined),
    },
  }),
  'session.compact': engineEvent({
    summary: 'The conversation is about to be shortened.',
    servedBy: 'host',
    restored: { trigger: typed<'manual' | 'auto' | 'plugin' | 'precompute'>(), agentId: maybeString },
    open: { instructions: maybeString, messages },
    result: refusable('skip', { messages, tokensBefore: maybeNumber, tokensAfter: maybeNumber }),
    refusal: refusesWith('skip'),
  }),
  'session.load': engineEvent({
    summary: 'Another conversation is about to replace this one.',
    servedBy: 'host',
    restored: { id: maybeString, messages: v.optional(messages) },
    result: refusable('skip', { id: string }),
    refusal: refusesWith('skip'),
  }),
  'session.attach': engineEvent({
    summary: 'A client joins the session.',
    servedBy: 'host',
    pinned: { surface, clientId: string, viewport: maybe<Viewport>() },
    result: client,
  }),
  'session.detach': engineEvent({
    summary: 'A client leaves the session.',
    servedBy: 'host',
    pinned: { surface, clientId: string, reason: typed<'detach' | 'end'>() },
    result: client,
  }),
  'session.measure': engineEvent({
    summary: 'Context use, cost or a rate limit has changed.',
    servedBy: 'host',
    pinned: {
      context: typed<ContextUsage>(),
      rateLimits: typed<readonly RateLimit[]>(),
      cost: maybe<{ usd: number }>(),
      promptCache: maybe<Fields>(),
      changed: strings,
    },
    result: v.object({ changed: strings }),
  }),
  'session.stop': engineEvent({
    summary: 'Someone asked the session to stop its work.',
    servedBy: 'host',
    pinned: { isTurnRunning: boolean },
    restored: { source: maybeString, via: maybeString },
    result: v.object({ isTurnRunning: boolean }),
  }),
  'session.state': engineEvent({
    summary: 'The session became busy, waiting or idle.',
    servedBy: 'host',
    pinned: { status: typed<'busy' | 'waiting' | 'idle'>(), waitingFor: maybeString },
    result: v.object({ status: string }),
  }),
  'session.cwd': call({ summary: 'Gives the working directory.', servedBy: 'hookchain' }),
  'session.root': call({ summary: "Gives the project's root.", servedBy: 'hookchain' }),
  'session.id': call({ summary: "Gives the session's id.", servedBy: 'hookchain' }),
  'session.model': call({
    summary: 'Names the model that the host gave as `modelName`.',
    servedBy: 'hookchain',
  }),
  'session.turns': call({ summary: 'Counts the turns so far.', servedBy: 'hookchain' }),
  'session.messages': call({
    summary: 'Reads the conversation.',
    servedBy: 'hookchain',
    restored: { id: maybeString },
    open: {
      agentId: maybeString,
      as: maybe<'api'>(),
      last: maybeNumber,
      after: maybeString,
      name: maybeString,
    },
  }),
  'session.repo': call({ summary: 'Describes the repository, if there is one.', servedBy: 'hookchain' }),
  'session.surface': call({ summary: 'Names the main surface, if there is one.', servedBy: 'hookchain' }),
  'session.surfaces': call({ summary: 'Lists the attached surfaces.', servedBy: 'hookchain' }),
  'session.authorize': call({ summary: "Gives a handle on Claude Code's own login.", servedBy: 'nobody' }),
  'session.identity': call({ summary: 'Tells who is signed in.', servedBy: 'host' }),
  'session.usage': call({
    summary: 'Reports context use, cost and rate limits.',
    servedBy: 'host',
    open: { breakdown: maybe<'summary' | 'full'>(), columns: maybeNumber },
  }),
  'session.version': call({ summary: "Gives the engine's version.", servedBy: 'hookchain' }),
  'session.info': call({ summary: 'Gives the transcript path and platform.', servedBy: 'hookchain' }),
  'session.machine': call({ summary: 'Describes the operating system.', servedBy: 'hookchain' }),
  'session.redact': call({
    summary: 'Masks secrets in a text.',
    servedBy: 'hookchain',
    open: { text: string },
  }),
  'session.waitUntil': call({
    summary: 'Keeps the session open until some work settles.',
    servedBy: 'hookchain',
    open: { label: maybeString },
  }),
}
