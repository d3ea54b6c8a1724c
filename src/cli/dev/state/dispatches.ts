import { isDeepStrictEqual } from 'node:util'
import { isFields, jsonOf } from '../../../events/data.ts'
import type { DispatchRecord } from '../../../events/record.ts'
import { type Verdict, verdictOf } from '../../../events/verdict.ts'

export interface Dispatch {
  /** Counts up from 1. */
  readonly number: number
  readonly record: DispatchRecord
  readonly verdict: Verdict
  /** The length of its JSON. */
  readonly size: number
  /** How many like it came in a row. */
  readonly times: number
}

const MOST_KEPT = 500
const MOST_CHARACTERS = 8 * 1024 * 1024

/** What every frame, key and timer raises. It would bury the rest. */
const ROUTINE =
  /^(?:ui\.(?:render|resolve|invalidate|blit|key|focus|scroll|panes)|clock\..*|state\.[gs]et|prompt\.(?:edit|read)|(?:command|tool)\.list)$/

/** The latest dispatches, within a fixed amount of memory. */
class Ring {
  readonly kept: Dispatch[] = []
  count = 0
  #size = 0

  /** With `replacesLast`, it stands for the one before it too. */
  add(dispatch: Dispatch, replacesLast = false): void {
    const last = replacesLast ? this.kept.pop() : undefined
    this.count++
    this.kept.push(last ? { ...dispatch, times: last.times + 1 } : dispatch)
    this.#size += dispatch.size - (last?.size ?? 0)
    while (this.kept.length > MOST_KEPT || (this.#size > MOST_CHARACTERS && this.kept.length > 1))
      this.#size -= this.kept.shift()?.size ?? 0
  }
}

/** The list of dispatches, and the person's place in it. */
export class Dispatches {
  showsAll = false
  /** Absent while the list follows its end. */
  selected: Dispatch | undefined
  isOpen = false
  /** How far the open explanation is scrolled. */
  offset = 0
  readonly #all = new Ring()
  readonly #notable = new Ring()

  get listed(): readonly Dispatch[] {
    return this.#ring.kept
  }

  /** With those that are no longer kept. */
  get count(): number {
    return this.#ring.count
  }

  get #ring(): Ring {
    return this.showsAll ? this.#all : this.#notable
  }

  /** Gives whether it joined the list on show. */
  add(record: DispatchRecord): boolean {
    const verdict = verdictOf(record)
    const size = jsonOf(record)?.length ?? MOST_CHARACTERS / 10
    const dispatch = { number: this.#all.count + 1, record, verdict, size, times: 1 }
    const isKeystroke =
      record.event === 'ui.input' && isFields(record.input) && record.input.kind === 'change'
    const isNotable = verdict.tone !== 'good' || !(isKeystroke || ROUTINE.test(record.event))
    this.#all.add(dispatch)
    if (isNotable) this.#notable.add(dispatch, isPoll(this.#notable.kept.at(-1), dispatch))
    return isNotable || this.showsAll
  }

  select(dispatch: Dispatch | undefined, isOpen = this.isOpen): void {
    this.selected = dispatch
    this.isOpen = isOpen && dispatch !== undefined
    this.offset = 0
  }

  move(by: number): void {
    const { listed, selected } = this
    const at = listed.findLastIndex(({ number }) => number <= (selected?.number ?? Number.POSITIVE_INFINITY))
    this.select(listed[Math.max(0, Math.min(at + by, listed.length - 1))])
  }

  /** Opens the latest that the engine raised, which is the one that a typed line caused, not a `$` call after it. */
  explainLatest(): void {
    const { kept } = this.#notable
    this.select(kept.findLast(({ record }) => record.origin.tier === 'core') ?? kept.at(-1), true)
  }
}

/** Whether a mod makes the same `$` call again, and all is well. */
function isPoll(before: Dispatch | undefined, now: Dispatch): boolean {
  const essence = ({ record: { event, origin, input }, verdict }: Dispatch): unknown => [
    event,
    origin,
    input,
    verdict,
  ]
  const isQuietCall = now.record.origin.tier !== 'core' && now.verdict.tone === 'good'
  return isQuietCall && before !== undefined && isDeepStrictEqual(essence(before), essence(now))
}
