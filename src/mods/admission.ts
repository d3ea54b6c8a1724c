import type { Fields } from '../events/data.ts'
import { type Problem, problem } from '../events/problem.ts'
import type { Mod } from './program.ts'

/** A plugin's parts, by kind. */
export type Parts = Readonly<Record<string, readonly unknown[]>>

/** A plugin as hooks on `plugin.register` judge it, with a module or without. */
export interface Candidate
  extends Pick<Mod, 'name' | 'id' | 'root' | 'version' | 'tier' | 'provides' | 'unread'> {
  /** Its module, or else its folder. */
  readonly file: string
  readonly uses: Fields | undefined
}

export interface Ruling {
  readonly plugin: string
  readonly file: string
  /** What was judged. */
  readonly provides: Parts | undefined
  /** The plugin that objected. */
  readonly judge: string | undefined
  /** Set when the whole plugin stays out, to the reason. */
  readonly refuse: string | undefined
  /** The parts that stay out. It has no empty list. */
  readonly removed: Parts
}

/** What to tell the person, unless the plugin got in whole. */
export function rulingProblem({ plugin, file, judge, refuse, removed }: Ruling): Problem | undefined {
  const site = { plugin, file, line: 0 }
  if (refuse !== undefined) return problem('plugin-refused', site, `${judge} refused it: ${refuse}`)
  const lists = Object.entries(removed).map(([kind, parts]) =>
    kind === 'modules' ? 'its module' : `${parts.length} of its ${kind}`,
  )
  return lists.length > 0
    ? problem('plugin-narrowed', site, `${judge} removed ${lists.join(', ')}.`)
    : undefined
}
