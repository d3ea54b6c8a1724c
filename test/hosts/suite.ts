// What every host must do with the same plugins. Each host's test file runs it with a driver of its own.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { commands, makeFolder, makePlugin, prints } from '../support/project.ts'

export interface HostDriver {
  /**
   * Runs one conversation in `cwd`, with the plugins hooked in and nobody to ask. The model calls the host's shell
   * tool once for each of `commands`, in turn. Resolves to what the model was sent after each call, as text.
   */
  run(conversation: { plugins: string[]; cwd: string; commands: string[] }): Promise<string[]>
  /** By case, why this host cannot do it. */
  cannot?: Partial<Record<keyof typeof CASES, string>>
}

// No expected text appears in a command, since the model's next request repeats its commands.
const CASES = {
  async deny(run) {
    const register = on =>
      on('tool.call', { tool: 'Bash', command: /forbidden/ }, () => ({ deny: 'Not on my watch.' }))
    const { heard, made } = await run({ register }, ['touch forbidden', 'touch harmless'])
    expect(made('forbidden')).toBe(false)
    expect(heard[0]).toContain('Not on my watch')
    expect(made('harmless')).toBe(true)
  },

  async rewrite(run) {
    const register = on =>
      on('tool.call', { tool: 'Bash' }, (_$, e, next) => next({ ...e, command: 'touch rewritten' }))
    const { made } = await run({ register }, ['touch original'])
    expect(made('original')).toBe(false)
    expect(made('rewritten')).toBe(true)
  },

  async context(run) {
    const register = on =>
      on('tool.call', { tool: 'Bash' }, async (_$, e, next) => ({
        ...(await next(e)),
        context: ['Mind the gap.'],
      }))
    const { heard, made } = await run({ register }, ['touch marker'])
    expect(made('marker')).toBe(true)
    expect(heard[0]).toContain('Mind the gap')
  },

  async redaction(run) {
    const register = on =>
      on('tool.call', { tool: 'Bash' }, async (_$, e, next) => {
        const { result } = await next(e)
        return { result: JSON.parse(JSON.stringify(result).replaceAll('hunter2', '[masked]')) }
      })
    const { heard } = await run({ register }, ['printf "key=hunt%s" er2'])
    expect(heard[0]).toContain('key=[masked]')
    expect(heard[0]).not.toContain('hunter2')
  },

  async 'an answer without running'(run) {
    const register = on => on('tool.call', { tool: 'Bash' }, () => ({ result: 'From the cache.' }))
    const { heard, made } = await run({ register }, ['touch marker'])
    expect(made('marker')).toBe(false)
    expect(heard[0]).toContain('From the cache')
  },

  async 'ask, with nobody to ask'(run) {
    const register = on =>
      on('tool.check', { tool: 'Bash' }, () => ({ decision: 'ask', reason: 'Are you sure?' }))
    const { heard, made } = await run({ register }, ['touch marker'])
    expect(made('marker')).toBe(false)
    expect(heard[0]).toContain('Are you sure?')
  },

  async 'a failing hook is skipped, unless it has a catch'(run) {
    const register = on => {
      on('tool.call', { command: /guarded/ }, () => JSON.parse('{')).catch(() => ({
        deny: 'The guard broke.',
      }))
      on('tool.call', { command: /open/ }, () => JSON.parse('{'))
    }
    const { heard, made } = await run({ register }, ['touch guarded', 'touch open'])
    expect(made('guarded')).toBe(false)
    expect(heard[0]).toContain('The guard broke')
    expect(made('open')).toBe(true)
  },

  async 'a mod keeps state across calls'(run) {
    const register = on => {
      let calls = 0
      on('tool.call', { tool: 'Bash' }, (_$, e, next) =>
        ++calls > 2 ? { deny: `Call ${calls} is too many.` } : next(e),
      )
    }
    const { heard, made } = await run({ register }, ['touch first', 'touch second', 'touch third'])
    expect(['first', 'second', 'third'].map(made)).toEqual([true, true, false])
    expect(heard[2]).toContain('Call 3 is too many')
  },

  async 'a classic hook'(run) {
    const after = {
      hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: 'Checked afterwards.' },
    }
    const guard = 'if grep -q "touch forbidden"; then echo "Classic says no." >&2; exit 2; fi'
    const hooks = {
      PreToolUse: [{ matcher: 'Bash', ...commands(guard)[0] }],
      PostToolUse: commands(prints(after)),
    }
    const { heard, made } = await run({ hooks }, ['touch forbidden', 'touch harmless'])
    expect(made('forbidden')).toBe(false)
    expect(heard[0]).toContain('Classic says no')
    expect(made('harmless')).toBe(true)
    expect(heard[1]).toContain('Checked afterwards')
  },
}

export function describeHost(name: string, driver: HostDriver) {
  async function run(plugin, shellCommands) {
    const cwd = makeFolder()
    const heard = await driver.run({ plugins: [makePlugin('guard', plugin)], cwd, commands: shellCommands })
    return { heard, made: marker => existsSync(join(cwd, marker)) }
  }

  describe(`the shared suite in ${name}`, () => {
    for (const [title, check] of Object.entries(CASES)) {
      const why = driver.cannot?.[title]
      test(title, context => (why ? context.skip(why) : check(run)))
    }
  })
}

/** What a driver resolves to, from the requests that the scripted model got. */
export function heardIn(requests) {
  return requests.slice(1).map(request => JSON.stringify(request))
}
