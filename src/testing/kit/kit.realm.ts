import type { PluginOptions } from '../../config/types.ts'
import type { PluginTier } from '../../events/origin.ts'
import { expect } from '../expect/index.ts'
import { createMocks } from './mocks.ts'

export interface DeclaredTest {
  readonly name: string
  readonly body: ($: object, on: unknown) => unknown
  readonly timeoutMs: number
  readonly options: PluginOptions | undefined
  readonly plugins: readonly { readonly name: string; readonly tier: PluginTier; readonly source: string }[]
}

interface TestOptions {
  readonly timeoutMs?: number
  readonly options?: PluginOptions
  readonly plugins?: readonly {
    readonly name: string
    readonly tier?: PluginTier
    readonly register: unknown
  }[]
}

/** What the kit asks of the engine. */
export interface KitPort {
  declare(test: DeclaredTest): void
  seat(tier: PluginTier): void
  /** Resolves when all that can run has run. */
  settle(): Promise<void>
}

const DEFAULT_TIMEOUT_MS = 5000

/** The module `claude-code/testing`. */
export default function createKit(port: KitPort): object {
  const groups: string[] = []

  function describe(name: string, body: () => void): void {
    groups.push(name)
    try {
      body()
    } finally {
      groups.pop()
    }
  }

  function test(name: string, ...rest: [DeclaredTest['body']] | [TestOptions, DeclaredTest['body']]): void {
    const [{ timeoutMs = DEFAULT_TIMEOUT_MS, options, plugins = [] }, body] =
      rest.length === 1 ? [{}, rest[0]] : rest
    if (typeof body !== 'function') throw new TypeError(`The test "${name}" has no body.`)
    port.declare({
      name: [...groups, name].join(' > '),
      body,
      timeoutMs,
      options,
      plugins: plugins.map(plugin => ({
        name: plugin.name,
        tier: plugin.tier ?? 'user',
        source: String(plugin.register),
      })),
    })
  }

  return Object.freeze({ describe, expect, mock: createMocks(port.settle), test, tier: port.seat })
}
