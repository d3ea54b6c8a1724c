import { randomUUID } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import { pluginDataDir } from '../../config/locations.ts'
import type { Fields } from '../../events/data.ts'
import { PRIVATE_FOLDER } from '../../system/private-files.ts'
import type { Answers, Call } from '../answers.ts'
import { pluginOf, type SessionFacts } from '../facts.ts'
import { HeldProgram } from './held.ts'
import type { LauncherFor } from './launcher.ts'
import { run } from './run.ts'
import { spawn } from './spawn.ts'

/** The programs that mods hold open, by token. */
export class HeldPrograms {
  readonly #programs = new Map<string, HeldProgram>()

  add(program: HeldProgram): string {
    const token = randomUUID()
    this.#programs.set(token, program)
    return token
  }

  get(token: string, { origin }: Call): HeldProgram {
    const program = this.#programs.get(token)
    if (program?.owner === origin.plugin) return program
    throw unknownToken()
  }

  subjectOf(token: string): Fields {
    const program = this.#programs.get(token)
    if (program) return program.subject
    throw unknownToken()
  }

  async close(token: string): Promise<void> {
    const program = this.#programs.get(token)
    this.#programs.delete(token)
    await program?.close()
  }

  /** Those of one plugin, or all. */
  async closeAll(plugin?: string): Promise<void> {
    const chosen = [...this.#programs].filter(([, { owner }]) => plugin === undefined || owner === plugin)
    await Promise.all(chosen.map(([token]) => this.close(token)))
  }
}

export function processAnswers(facts: SessionFacts, launcherFor: LauncherFor, held: HeldPrograms): Answers {
  return {
    'process.run': (e, call) => run(launcherFor(call), e, call.signal),
    'process.spawn': (e, call) => spawn(launcherFor(call), e, call.signal),
    'stamp.subject': ({ token }) => ({ subject: held.subjectOf(token) }),
    'process.hookEnv': (_e, call) => hookEnv(facts, call),

    async 'process.open'(e, call): Promise<Fields> {
      const program = new HeldProgram(facts, launcherFor(call), e, call)
      const token = held.add(program)
      try {
        return { token, pid: await program.open(call.signal) }
      } catch (error) {
        await held.close(token)
        throw error
      }
    },

    async 'process.read'({ token, as }, call): Promise<Fields> {
      const program = held.get(token, call)
      try {
        const piece = await program.read(as, call.signal)
        if ('exit' in piece) await held.close(token)
        return piece
      } catch (error) {
        if (!call.signal.aborted) await held.close(token)
        throw error
      }
    },

    'process.send': (e, call) => held.get(e.token, call).send(e, call),
    'process.end': ({ token }, call) => held.get(token, call).end(),
    'process.signal': ({ token, signal, to }, call) => held.get(token, call).signal(signal, to),
    'process.close'({ token }, call): Promise<void> {
      held.get(token, call)
      return held.close(token)
    },
  }
}

async function hookEnv(facts: SessionFacts, { origin }: Call): Promise<Fields> {
  const plugin = pluginOf(facts, origin)
  if (!plugin) throw new Error('Only a plugin has hook variables.')
  const data = pluginDataDir(facts.dataDir, plugin)
  await mkdir(data, PRIVATE_FOLDER)
  return {
    CLAUDECODE: '1',
    CLAUDE_CODE_SESSION_ID: facts.id,
    CLAUDE_PID: String(process.pid),
    CLAUDE_PROJECT_DIR: facts.root,
    CLAUDE_PLUGIN_ROOT: plugin.root,
    CLAUDE_PLUGIN_DATA: data,
  }
}

function unknownToken(): Error {
  return new Error(
    'This plugin holds no program under that token. An exit, a close or a reload ends a token.',
  )
}
