import type { Scope } from '../../chain/hook.ts'
import type { Task } from '../../chain/task.ts'
import { Turn } from '../../chain/turn.ts'
import type { Fields } from '../../events/data.ts'
import type { Realm } from '../../mods/sandbox/realm.ts'
import type { RenderSite } from '../site.ts'

export type Handler = (...args: unknown[]) => unknown

/** The functions of one control, which never leave the context that made them. */
export interface Handlers {
  readonly realm: Realm
  /** By the name of their prop. */
  readonly functions: Readonly<Record<string, Handler>>
}

const frames = new WeakMap<Scope, Frame>()

/** One pass of drawing. What it gathers is dropped with it, when the next frame takes its place. */
export class Frame {
  /** By the `handle` of a control. */
  readonly handlers = new Map<number, Handlers>()
  /** The elements that hooks have stamped as theirs, so that another hook may pass them on but not make them up. */
  readonly stamped = new Set<string>()
  /** The `$.state` values that were read for it. */
  readonly reads = new Set<string>()
  /** The props that reached the bottom. An engine node's `ref` counts into these, from 1. */
  readonly beneath: Fields[] = []
  /** Why each tree that a hook returned and that cannot be drawn was refused. */
  readonly refusals: string[] = []
  isSettled = false

  constructor(readonly site: RenderSite) {}

  /** A scope for one dispatch, by which its hooks find this frame. */
  enter(base: Scope): Scope {
    const scope = { ...base }
    frames.set(scope, this)
    return scope
  }
}

/** The frame that a hook is drawing, or that the call it is answering was made for. */
export function frameOf(task: Task | undefined): Frame | undefined {
  if (!(task instanceof Turn)) return undefined
  const { scope, caller } = task.visit.descent.dispatch
  const frame = frames.get(scope) ?? frameOf(caller)
  return frame?.isSettled ? undefined : frame
}
