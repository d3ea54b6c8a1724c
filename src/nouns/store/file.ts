import { randomBytes } from 'node:crypto'
import { readFile, rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { unlessMissing } from '../../system/errors.ts'
import { withLock } from '../../system/lock.ts'
import { makeFolderSynced, syncFolder, writeSynced } from '../../system/private-files.ts'
import { Turns } from '../../system/turns.ts'
import { describeFailure } from '../failure.ts'
import { type Contents, emptyContents, FORMAT, formatStore, parseStore } from './format.ts'

/** A writer tries again when it was so slow that another took it for dead. */
const ATTEMPTS = 3

/** Shared by all sessions, so that a read sees every write that this process asked for before it. */
const turns = new Turns()

/** Changes `contents` in place. It may run again, on newer contents. */
export type Edit<T> = (contents: Contents) => { readonly answer: T; readonly isChanged: boolean }

interface Loaded {
  readonly contents: Contents
  readonly damage?: { readonly why: string; readonly bytes: Buffer }
}

/** One store on disk. Nothing is cached, since other processes write it too. */
export class StoreFile {
  readonly #path: string
  readonly #onDamage: (why: string, copy: string) => void

  constructor(path: string, onDamage: (why: string, copy: string) => void) {
    this.#path = path
    this.#onDamage = onDamage
  }

  /** Needs no lock: the file is only ever replaced whole. */
  read(): Promise<Contents> {
    return this.#inTurn('Reading', async () => {
      const { contents, damage } = await this.#load()
      return damage ? this.#update(latest => ({ answer: latest, isChanged: false })) : contents
    })
  }

  /** Resolves once the change is on the disk. */
  update<T>(edit: Edit<T>): Promise<T> {
    return this.#inTurn('Writing', () => this.#update(edit))
  }

  #inTurn<T>(doing: string, work: () => Promise<T>): Promise<T> {
    return describeFailure(`${doing} the store ${this.#path}`, turns.take(this.#path, work))
  }

  async #update<T>(edit: Edit<T>): Promise<T> {
    await makeFolderSynced(dirname(this.#path))
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const done = await withLock(`${this.#path}.lock`, async ticket => {
        const { contents, damage } = await this.#load()
        const edited = edit(contents)
        if (damage) await this.#setAside(damage.why, damage.bytes)
        else if (!edited.isChanged) return edited
        return (await unlessMissing(this.#publish(ticket, contents))) && edited
      })
      if (done) return done.answer
    }
    throw new Error(`Holding the lock of the store ${this.#path} failed: ELOCKED`)
  }

  /** The ticket becomes the store, so a writer that has lost the lock finds it missing and changes nothing. */
  async #publish(ticket: string, contents: Contents): Promise<true> {
    await writeSynced(ticket, 'r+', formatStore(contents))
    await rename(ticket, this.#path)
    await syncFolder(dirname(this.#path))
    return true
  }

  async #load(): Promise<Loaded> {
    const bytes = await unlessMissing(readFile(this.#path))
    if (bytes === undefined) return { contents: emptyContents() }
    const parsed = parseStore(bytes)
    if ('contents' in parsed) return parsed
    if ('damage' in parsed) return { contents: emptyContents(), damage: { why: parsed.damage, bytes } }
    throw new Error(
      `The store ${this.#path} has format ${parsed.newerFormat}, and this hookchain reads format ${FORMAT}. ` +
        'It was left as it is. Update hookchain.',
    )
  }

  /** A copy, not a move: a writer that has lost the lock could move away its successor's good file. */
  async #setAside(why: string, bytes: Buffer): Promise<void> {
    const copy = `${this.#path}.damaged-${Date.now()}-${randomBytes(4).toString('hex')}`
    try {
      await writeSynced(copy, 'wx', bytes)
    } catch (error) {
      await rm(copy, { force: true })
      throw error
    }
    await syncFolder(dirname(copy))
    this.#onDamage(why, copy)
  }
}
