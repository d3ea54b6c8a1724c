import { resolve } from 'node:path'
import type { Origin } from '../../events/origin.ts'
import { problem } from '../../events/problem.ts'
import { fileNameFor } from '../../system/private-files.ts'
import type { Answers, Input } from '../answers.ts'
import { checkSize } from '../bytes.ts'
import { pluginIdOf, type SessionFacts } from '../facts.ts'
import { checkWhole } from '../limits.ts'
import { type Edit, StoreFile } from './file.ts'
import { dataBytes } from './format.ts'

const MAX_KEY_LENGTH = 256

export function storeAnswers(facts: SessionFacts): Answers {
  return {
    async 'store.get'({ key, isVersioned }, { origin }): Promise<unknown> {
      const { value, version = 0 } = (await storeOf(facts, origin).read()).entries.get(key) ?? {}
      return isVersioned ? { value, version } : value
    },
    'store.keys': async (_e, { origin }) => [...(await storeOf(facts, origin).read()).entries.keys()],
    'store.set': (e, { origin }) => update(storeOf(facts, origin), e.ifVersion, setKey(e)),
    'store.delete': (e, { origin }) => update(storeOf(facts, origin), e.ifVersion, deleteKey(e)),
  }
}

function storeOf(facts: SessionFacts, origin: Origin): StoreFile {
  const scope = facts.storeScope === undefined ? 'default' : fileNameFor(facts.storeScope)
  const file = resolve(facts.dataDir, 'store', scope, `${fileNameFor(pluginIdOf(facts, origin))}.json`)
  return new StoreFile(file, (why, copy) => {
    const message = `Its store is damaged. ${why} The file was set aside as ${copy}, and the store starts empty.`
    facts.report(problem('store-damaged', { plugin: origin.plugin, file, line: 0 }, message))
  })
}

/** Only a call with a condition gets an answer. */
async function update(
  store: StoreFile,
  ifVersion: number | undefined,
  edit: Edit<unknown>,
): Promise<unknown> {
  checkWhole('ifVersion', ifVersion, 0)
  const answer = await store.update(edit)
  return ifVersion === undefined ? undefined : answer
}

function setKey({ key, value, ifVersion }: Input<'store.set'>): Edit<unknown> {
  if (key === '' || key.length > MAX_KEY_LENGTH) {
    throw new Error(`A store key needs 1 to ${MAX_KEY_LENGTH} characters, but this one has ${key.length}.`)
  }
  if (JSON.stringify(value) === undefined) {
    throw new Error(`The value for "${key}" is not JSON data. To unset a key, use $.store.delete.`)
  }
  return contents => {
    const held = contents.entries.get(key)?.version ?? 0
    if (ifVersion !== undefined && ifVersion !== held) {
      return { answer: { isSet: false, version: held }, isChanged: false }
    }
    // Following the clock keeps a store that starts afresh from giving out a version again.
    const version = Math.max(contents.lastVersion + 1, held + 1, Date.now())
    contents.lastVersion = version
    contents.entries.set(key, { value, version })
    checkSize(`With "${key}" set, the store`, dataBytes(contents))
    return { answer: { isSet: true, version }, isChanged: true }
  }
}

function deleteKey({ key, ifVersion }: Input<'store.delete'>): Edit<unknown> {
  return ({ entries }) => {
    const held = entries.get(key)?.version ?? 0
    if (ifVersion !== undefined && ifVersion !== held) {
      return { answer: { isDeleted: false, version: held }, isChanged: false }
    }
    return { answer: { isDeleted: true, version: 0 }, isChanged: entries.delete(key) }
  }
}
