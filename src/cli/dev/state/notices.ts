import type { Notice } from '../../../session/host.ts'
import { shorten } from '../../record/brief.ts'

export interface Toast {
  readonly plugin: string
  readonly text: string
  /** It is a line by the prompt, not a box. */
  readonly isOnBar: boolean
  readonly key: unknown
  readonly ms: number
  /** Set once it has been on screen. */
  timer?: NodeJS.Timeout
}

const TOAST_MS = 4000
const LONGEST_TOAST_MS = 60 * 60 * 1000
const MOST_TOASTS = 4
const LONGEST_TEXT = 500

/** The toasts and the status lines of the mods. */
export class Notices {
  toasts: readonly Toast[] = []
  /** By plugin. */
  readonly statuses = new Map<string, string>()
  readonly #onChange: () => void

  constructor(onChange: () => void) {
    this.#onChange = onChange
  }

  setStatus({ plugin, text }: Notice): void {
    if (text) this.statuses.set(plugin, shorten(text, LONGEST_TEXT))
    else this.statuses.delete(plugin)
    this.#onChange()
  }

  toast({ plugin, text = '', details: { key, place, timeoutMs } = {} }: Notice): void {
    const ms = typeof timeoutMs === 'number' ? Math.min(timeoutMs, LONGEST_TOAST_MS) : TOAST_MS
    const toast = { plugin, text: shorten(text, LONGEST_TEXT), isOnBar: place === 'bar', key, ms }
    const others = this.toasts.filter(one => key === undefined || one.key !== key || one.plugin !== plugin)
    this.#keep(text ? [...others, toast].slice(-MOST_TOASTS) : others)
  }

  /** A toast's time runs from when it is first shown, since a pane may hold it back. */
  show(): readonly Toast[] {
    for (const toast of this.toasts)
      toast.timer ??= setTimeout(() => this.#keep(this.toasts.filter(one => one !== toast)), toast.ms).unref()
    return this.toasts
  }

  #keep(toasts: readonly Toast[]): void {
    for (const toast of this.toasts) if (!toasts.includes(toast)) clearTimeout(toast.timer)
    this.toasts = toasts
    this.#onChange()
  }
}
