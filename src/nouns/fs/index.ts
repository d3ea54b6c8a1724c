import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { unlessMissing } from '../../system/errors.ts'
import { Turns } from '../../system/turns.ts'
import type { Answers } from '../answers.ts'
import { fromContent } from '../bytes.ts'
import type { SessionFacts } from '../facts.ts'
import { describeFailure } from '../failure.ts'
import { findAncestors } from './ancestors.ts'
import { Guards } from './guards.ts'
import { describePath, listFolder } from './inspect.ts'
import { readBytes } from './read.ts'
import { copyFile, moveFile } from './transfer.ts'
import { overwrite, remove, removeIf, writeIf } from './write.ts'

/** Shared by all sessions, so that two writes never mix and a read never sees half of one. */
const turns = new Turns()

export function fsAnswers(facts: SessionFacts): Answers {
  const place = (path: string): string => resolve(facts.cwd, path)
  const onPath = <T>(doing: string, given: string, work: (path: string) => Promise<T>): Promise<T> => {
    const path = place(given)
    return describeFailure(
      `${doing} ${path}`,
      turns.take(path, () => work(path)),
    )
  }

  return {
    async 'fs.read'(e): Promise<unknown> {
      const bytes = await onPath('Reading', e.path, path => readBytes(path, e))
      return e.as === 'bytes' ? { base64: bytes.toString('base64') } : bytes.toString()
    },

    'fs.write'({ ifVersion, ...e }): Promise<unknown> {
      const bytes = fromContent(e)
      return onPath<unknown>('Writing', e.path, path =>
        ifVersion === undefined
          ? overwrite(path, file => file.writeFile(bytes))
          : writeIf(path, bytes, { ifVersion, dataDir: facts.dataDir }),
      )
    },

    async 'fs.remove'({ ifVersion, ...e }, call): Promise<unknown> {
      await new Guards(facts, call).askToRemove(place(e.path))
      return onPath<unknown>('Removing', e.path, path =>
        ifVersion === undefined ? remove(path) : removeIf(path, { ifVersion, dataDir: facts.dataDir }),
      )
    },

    // These two take no turn: a hook that they ask may itself use the path.
    'fs.rename': ({ from, to }, call) =>
      describeFailure(`Moving ${from} to ${to}`, moveFile(place(from), place(to), new Guards(facts, call))),
    'fs.copy': ({ from, to }, call) =>
      describeFailure(
        `Copying ${from} to ${to}`,
        copyFile(place(from), place(to), new Guards(facts, call), call.signal),
      ),

    'fs.list': e => onPath('Listing', e.path, listFolder),
    'fs.exists': e =>
      onPath('Looking at', e.path, async path => (await unlessMissing(stat(path))) !== undefined),
    'fs.stat': e => onPath('Looking at', e.path, path => describePath(path, e.resolve === true)),
    'fs.ancestors': (e, call) =>
      describeFailure('Reading instruction files', findAncestors(e, facts, new Guards(facts, call))),
  }
}
