import { selects } from '../../chain/patterns.ts'
import { createEngine } from '../../session/engine.ts'
import type { Host } from '../../session/host.ts'
import type { EngineOptions } from '../../session/options.ts'
import { toHookTools } from '../agents/start.ts'
import { auditLog } from '../audit/index.ts'
import type { ToolTable } from '../tools/mapping.ts'
import { PI_TOOLS } from '../tools/table.ts'
import type { EventOf, PiApi, PiContext } from './api.ts'
import { Conversation, toMessage } from './conversation.ts'
import { hooksModel } from './model.ts'
import type { Screen } from './screen.ts'

/** The options of `createEngine`, and two more. */
export interface ExtensionOptions extends EngineOptions {
  /** Other extensions' tools in Claude Code's terms. pi's own are mapped already. */
  readonly toolTable?: ToolTable | undefined
  /** Write the log that `hookchain log` reads. Default: true. */
  readonly audit?: boolean | undefined
}

const SOURCES = {
  startup: 'startup',
  reload: 'resume',
  resume: 'resume',
  new: 'clear',
  fork: 'fork',
} as const

/** Each of pi's sessions has an engine of its own, so `/reload` reads the plugins again. */
export async function startConversation(
  pi: PiApi,
  { toolTable, audit = true, ...options }: ExtensionOptions,
  { reason }: EventOf<'session_start'>,
  context: PiContext,
  screen: Screen,
): Promise<Conversation> {
  const table = { ...PI_TOOLS, ...toolTable }
  const ownTools = pi.getAllTools().map(({ name, description }) => ({ name, description }))
  const log = audit ? auditLog({ dataDir: options.dataDir, host: 'pi' }) : undefined
  const host: Host = {
    model: hooksModel(context),
    tools: toHookTools(ownTools, table),
    ask: screen.canAsk ? (question, { signal }) => screen.ask(question, signal) : undefined,
    onNotice: notice => screen.showNotice(notice),
    onPrompt: prompt =>
      pi.sendMessage(toMessage([prompt.text, ...prompt.context], true), {
        triggerTurn: true,
        deliverAs: 'followUp',
      }),
  }
  const engine = await createEngine({
    projectDir: context.cwd,
    onProblem: problem => screen.showProblem(problem),
    ...options,
    host: { ...host, ...options.host },
    onRecord(record) {
      log?.onRecord(record)
      options.onRecord?.(record)
    },
  })
  log?.track(engine)
  try {
    const id = context.sessionManager.getSessionId()
    const draws = context.mode === 'tui' && engine.hooks.some(({ event }) => selects(event, 'ui.render'))
    const session = await engine.startSession({
      cwd: context.cwd,
      id,
      source: SOURCES[reason],
      modelName: context.model?.id,
      surface: draws ? 'terminal' : undefined,
    })
    if (draws) {
      const { Widgets } = await import('./widgets.ts')
      new Widgets(pi, context, session.ui, screen)
    }
    const conversation = new Conversation({ pi, engine, session, screen, table, ownTools })
    if (session.title) pi.setSessionName(session.title)
    conversation.tell(session.context)
    await conversation.offer()
    return conversation
  } catch (error) {
    await engine.close()
    throw error
  }
}
