import { textOf } from 'hookchain'
import { vi } from 'vitest'
import { startSession } from '../support/engine.ts'
import { makePlugin } from '../support/project.ts'

/** A session on the terminal surface, with one mod for each entry of `mods`. */
export function startSurface(mods, { files, options, ...sessionOptions } = {}) {
  const plugins = Object.entries(mods).map(([name, register]) => makePlugin(name, { register, files }))
  return startSession({ plugins, ...options }, { surface: 'terminal', ...sessionOptions }).then(started => ({
    ...started,
    plugins,
    ui: started.session.ui,
    /** Raises the simplest event, which the mods of these tests take as an order, and gives their answer. */
    tell: async text =>
      (
        await started.session.dispatch(
          'attribution.text',
          { kind: 'pr', text },
          { core: () => ({ text: '' }) },
        )
      ).text,
  }))
}

export const shown = view => textOf(view.tree)

/** Retries an assertion about what happens in its own time. */
export const eventually = check => vi.waitFor(check, { timeout: 10_000, interval: 10 })
