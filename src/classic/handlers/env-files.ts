import { mkdtempSync, writeFileSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { CommandHandler } from '../../config/types.ts'
import { unlessMissing } from '../../system/errors.ts'
import { PRIVATE_FILE } from '../../system/private-files.ts'

/** One session's `CLAUDE_ENV_FILE`s. Each handler has its own, so that parallel writes cannot mix. */
export class EnvFiles {
  #folder: string | undefined
  /** In the order of their latest use, so that a newer `export` wins. */
  readonly #files = new Map<string, string>()

  fileFor({ event, file, line, command, args }: CommandHandler): string {
    this.#folder ??= mkdtempSync(join(tmpdir(), 'hookchain-env-'))
    const key = JSON.stringify([event, file, line, command, args])
    const path = this.#files.get(key) ?? join(this.#folder, `${this.#files.size}.sh`)
    writeFileSync(path, '', { flag: 'a', mode: PRIVATE_FILE })
    this.#files.delete(key)
    this.#files.set(key, path)
    return path
  }

  async read(): Promise<string> {
    const texts = await Promise.all(
      [...this.#files.values()].map(path => unlessMissing(readFile(path, 'utf8'))),
    )
    return texts.map(text => (text?.trim() ? `${text.trim()}\n` : '')).join('')
  }

  async remove(): Promise<void> {
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true })
  }
}
