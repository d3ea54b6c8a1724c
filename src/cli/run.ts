import { resolve } from 'node:path'
import { isClassicEvent } from '../events/classic/table.ts'
import { type Fields, messageOf } from '../events/data.ts'
import { LoadError, type Problem } from '../events/problem.ts'
import type { DispatchRecord } from '../events/record.ts'
import { verdictOf } from '../events/verdict.ts'
import { HookEngine } from '../session/engine.ts'
import type { Notice } from '../session/host.ts'
import { fire } from '../session/rehearsal/fire.ts'
import { toolResult } from '../session/rehearsal/stand-ins.ts'
import type { HookSession } from '../session/session.ts'
import { onInterrupt } from './interrupt.ts'
import { buildInput, parseValue, readInput } from './run/input.ts'
import { printJson, printStory, type Story } from './run/print.ts'
import { engineOptions, type SourceFlags } from './sources.ts'

export interface RunFlags extends SourceFlags {
  readonly input?: string
  readonly result?: string
  readonly withSession?: boolean
  readonly wait?: boolean
  readonly json?: boolean
}

/** What was heard while the event ran. */
interface Heard {
  readonly records: DispatchRecord[]
  readonly problems: Problem[]
  readonly notices: Notice[]
}

/** `hookchain run`. Resolves to the exit code: 0 went ahead, 2 refused or stopped, 1 could not run. */
export async function run(event: string, pairs: readonly string[], flags: RunFlags): Promise<number> {
  const heard: Heard = { records: [], problems: [], notices: [] }
  let story: Story
  try {
    const input = buildInput(event, await readInput(flags.input), pairs, resolve(flags.cwd ?? '.'))
    const hasSources = Boolean(flags.plugin ?? flags.settings ?? flags.managedSettings ?? flags.discover)
    story = { event, hasSources, ...heard, ...(await play(event, input, flags, heard)) }
  } catch (error) {
    if (error instanceof LoadError) heard.problems.push(...error.problems)
    story = {
      event,
      ...heard,
      error: error instanceof LoadError ? 'The hooks could not load.' : messageOf(error),
    }
  }
  if (flags.json) printJson(story)
  else printStory(story)
  if (story.error !== undefined || !story.record) return 1
  return verdictOf(story.record).isRefusal ? 2 : 0
}

async function play(event: string, input: Fields, flags: RunFlags, heard: Heard): Promise<Partial<Story>> {
  const options = engineOptions(flags)
  const engine = await HookEngine.create({
    ...options,
    startAhead: false,
    host: {
      ...options.host,
      onNotice: notice => heard.notices.push(notice),
      onPrompt: ({ text }) => heard.notices.push({ kind: 'prompt', plugin: '', text }),
      runTool: ({ tool }) => toolResult(tool),
    },
    onProblem: problem => heard.problems.push(problem),
    onRecord: record => heard.records.push(record),
  })
  let session: HookSession | undefined
  const stopListening = onInterrupt(() => session?.release())
  try {
    const started = await engine.openSession({ cwd: flags.cwd ?? '.' }, async opened => {
      session = opened
      if (flags.withSession) await opened.start()
      else if (event !== 'session.start') await opened.startMods()
    })
    heard.records.length = 0
    const result = flags.result === undefined ? undefined : parseValue(flags.result)
    const fired = await fire(started, event, input, result).then(
      outcome => ({ outcome }),
      error => ({ error: messageOf(error) }),
    )
    const name = isClassicEvent(event) ? `classic.${event}` : event
    const record = heard.records.findLast(each => each.event === name && each.origin.tier === 'core')
    const calls = heard.records.filter(({ origin }) => origin.tier !== 'core')
    if (flags.wait) await started.idle()
    return { ...fired, record, calls, background: started.takeContext() }
  } finally {
    if (!flags.withSession) await session?.release()
    await engine.close()
    stopListening()
  }
}
