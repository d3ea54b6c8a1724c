// A plugin that guards `fs.read` or `fs.write` must not be bypassed by a copy, a move, a removal or a search for
// instruction files. So each raises the reads and writes that it amounts to, which hooks may pass or deny but not change.
import type { Stats } from 'node:fs'
import { realpath, stat } from 'node:fs/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Fields } from '../../events/data.ts'
import { unlessMissing } from '../../system/errors.ts'
import type { Call } from '../answers.ts'
import { toContent } from '../bytes.ts'
import type { SessionFacts } from '../facts.ts'
import { MAX_BYTES } from '../limits.ts'
import { unwrap } from '../results.ts'
import { versionOf } from './inspect.ts'
import { readBytes } from './read.ts'
import { realName } from './write.ts'

export class Guards {
  readonly #mods: SessionFacts['mods']
  readonly #call: Call

  constructor({ mods }: SessionFacts, call: Call) {
    this.#mods = mods
    this.#call = call
  }

  async askToRead(path: string, text: string): Promise<void> {
    if (!this.#mods.hears('fs.read')) return
    for (const name of await namesOf(path)) await this.#ask('fs.read', { path: name, as: 'text' }, text)
  }

  async askToRemove(path: string): Promise<void> {
    for (const name of new Set([path, await realName(path)]))
      await this.#ask('fs.write', { path: name, text: '' })
  }

  async askToCopy(from: string, to: string, stats: Stats): Promise<void> {
    if (!this.#mods.hears('fs.read') && !this.#mods.hears('fs.write')) return
    const [sources, targets] = await Promise.all([namesOf(from), namesOf(to)])
    for (let offset = 0; offset === 0 || offset < stats.size; offset += MAX_BYTES) {
      const { text, base64 } = toContent(await readBytes(from, { offset, length: MAX_BYTES }))
      const range = offset === 0 ? {} : { offset, length: MAX_BYTES }
      for (const path of sources) {
        await this.#ask('fs.read', { path, as: 'text', ...range }, text)
        if (base64) await this.#ask('fs.read', { path, as: 'bytes', ...range }, { base64 })
      }
      for (const path of targets) await this.#ask('fs.write', { path, text, ...(base64 && { base64 }) })
    }
    if (versionOf(await stat(from)) !== versionOf(stats)) {
      throw new Error(`${from} changed while hooks were judging it. Try again.`)
    }
  }

  async #ask(event: string, input: Fields, value?: unknown): Promise<void> {
    if (!this.#mods.hears(event)) return
    const { scope, signal } = this.#call
    const arrived: Fields[] = []
    const core = (arrival: { input: Fields }): Fields => {
      arrived.push(arrival.input)
      return { value }
    }
    const answer = unwrap(event, await this.#mods.dispatch(event, input, { scope, signal, core }))
    if (!isDeepStrictEqual(arrived.at(-1), input) || !isDeepStrictEqual(answer, value)) {
      throw new Error(`A hook changed the ${event} of ${input.path}, which here it can only pass or deny.`)
    }
  }
}

/** The name given, and where it leads when that differs. */
async function namesOf(path: string): Promise<Set<string>> {
  return new Set([path, (await unlessMissing(realpath(path))) ?? (await realName(path))])
}
