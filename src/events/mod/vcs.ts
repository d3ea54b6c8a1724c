import * as v from 'valibot'
import {
  boolean,
  maybe,
  maybeBoolean,
  maybeString,
  maybeStrings,
  number,
  string,
  stringOrNull,
  typed,
} from './fields.ts'
import { DENY, engineEvent, refusable, refusesWith } from './rows.ts'

const copy = { path: string, vcs: string, branch: maybeString }

const changedFile = v.object({
  path: string,
  renamedFrom: stringOrNull,
  added: number,
  removed: number,
  isBinary: boolean,
  isUntracked: boolean,
  patch: maybeString,
})

export const VCS_EVENTS = {
  'vcs.detect': engineEvent({
    summary: 'Finds the working copy that holds a folder.',
    servedBy: 'host',
    pinned: { path: string },
    result: v.nullable(
      v.object({
        vcs: string,
        root: string,
        mainRoot: stringOrNull,
        revision: stringOrNull,
        branch: stringOrNull,
        defaultBranch: stringOrNull,
        remote: stringOrNull,
      }),
    ),
  }),
  'vcs.diff': engineEvent({
    summary: 'Compares a working copy with its base.',
    servedBy: 'host',
    restored: {
      path: string,
      vcs: string,
      base: typed<'head' | 'default'>(),
      paths: maybeStrings,
      isStatOnly: maybeBoolean,
    },
    result: v.union([
      v.object({ base: string, files: v.array(changedFile) }),
      v.object({ unknown: stringOrNull }),
    ]),
  }),
  'vcs.isolate': engineEvent({
    summary: 'Makes a separate working copy.',
    servedBy: 'host',
    restored: {
      name: string,
      from: string,
      for: typed<'agent' | 'session'>(),
      base: typed<'fresh' | 'head'>(),
      agentId: maybeString,
      parentAgentId: maybeString,
    },
    result: refusable('deny', { ...copy, revision: maybeString }),
    refusal: DENY,
  }),
  'vcs.list': engineEvent({
    summary: 'Lists the working copies of a repository.',
    servedBy: 'host',
    restored: { path: string },
    result: v.array(v.object(copy)),
  }),
  'vcs.status': engineEvent({
    summary: 'Tells what a working copy holds that is not yet published.',
    servedBy: 'host',
    restored: { path: string, name: maybeString, vcs: maybeString, since: maybeString, agentId: maybeString },
    result: refusable('unknown', {
      changes: v.array(v.object({ path: string, state: string })),
      unpublished: number,
      revision: maybeString,
    }),
  }),
  'vcs.release': engineEvent({
    summary: 'Removes a separate working copy.',
    servedBy: 'host',
    restored: {
      path: string,
      name: string,
      vcs: string,
      isDiscard: boolean,
      reason: string,
      agentId: maybeString,
    },
    result: refusable('kept', { isReleased: v.literal(true), note: maybe<string>() }),
    refusal: refusesWith('kept'),
  }),
}
