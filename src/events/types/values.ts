import type { Fields } from '../data.ts'
import type { ContentBlock } from '../model.ts'
import type { ContextUsage, Message, RateLimit, Surface, Usage } from './records.ts'

export interface Versioned<T = unknown> {
  value: T | undefined
  /** 0 for what was never written. */
  version: number
}

export interface WriteOutcome {
  isSet: boolean
  version: number
}

export interface DeleteOutcome {
  isDeleted: boolean
  version: number
}

export interface FileFacts {
  kind: 'file' | 'dir' | 'other'
  size: number
  mtimeMs: number
  isLink: boolean
}

export interface HttpResponse {
  status: number
  ok: boolean
  headers: Record<string, string>
  text: string
}

export interface Exit {
  code: number | null
  signal: string | null
}

export type Completion =
  | { isAnswered: true; text: string; usage: Usage; model?: string; content?: ContentBlock[] }
  | { isAnswered: false; reason: string; usage?: Usage }

interface PromptBox {
  text: string
  cursor: number
}

interface Placement {
  isPlaced: boolean
  reason?: string
}

interface Drawn {
  isDrawn: boolean
  requestId?: string
  reason?: string
}

/** The `value` of each call that has one. Any other call's is `undefined`. */
export interface CallValues {
  'agent.call': { result?: unknown; text?: string; context?: string[]; deny?: string }
  'agent.limits': { concurrent: number; depth: number; isBackgroundEnabled: boolean }
  'agent.list': ({ id: string; type: string; description: string; status: string } & Fields)[]
  'agent.register': { agent: string }
  'audio.speak': { via: string }
  'clock.now': number
  'command.list': { name: string; description: string; source: string; plugin?: string }[]
  'command.register': { command: string }
  'config.list': ({ key: string; label: string; kind: string; value: unknown; isLocked: boolean } & Fields)[]
  'env.get': string | undefined
  'env.set': { deny?: string }
  'fs.ancestors': { dir: string; name: string; content: string }[]
  'fs.exists': boolean
  'fs.list': (FileFacts & { name: string })[]
  'fs.read': string | { base64: string }
  'fs.remove': DeleteOutcome | undefined
  'fs.stat': FileFacts & { realPath?: string; version?: number }
  'fs.write': WriteOutcome | undefined
  'http.fetch': HttpResponse
  'mcp.call': { content: ContentBlock[]; isError: boolean; structuredContent?: unknown }
  'mcp.connect':
    | { isConnected: true; server: string }
    | { isConnected: false; reason: string; message: string }
  'model.classify': string | undefined
  'model.complete': Completion
  'model.fork': Completion
  'process.hookEnv': Record<string, string>
  'process.open': { pid?: number }
  'process.read': { stream: 'stdout' | 'stderr'; text?: string; base64?: string } | { exit: Exit }
  'process.run': {
    exitCode: number
    stdout: string
    stderr: string
    isStdoutTruncated?: boolean
    isStderrTruncated?: boolean
  }
  'process.spawn': Exit
  'prompt.paint': PromptBox & { isPainted: boolean }
  'prompt.read': PromptBox
  'session.authorize': { handle: string; kind: string } | null
  'session.cwd': string
  'session.id': string
  'session.identity': Fields
  'session.info': { transcriptPath: string; platform?: string } & Fields
  'session.machine': {
    sysname: string
    release: string
    machine: string
    packageManagers: string[]
    runtimes: string[]
  }
  'session.messages': Message[]
  'session.model': string
  'session.redact': string
  'session.repo': { root: string; remote: string | null; name: string | null } | null
  'session.root': string
  'session.surface': Surface | null
  'session.surfaces': Surface[]
  'session.turns': number
  'session.usage': {
    startedAt: number
    context: ContextUsage
    rateLimits: RateLimit[]
    cost?: { usd: number }
  }
  'session.version': { version: string; base?: string }
  'settings.read': Fields
  'state.get': Versioned
  'state.set': WriteOutcome
  'store.delete': DeleteOutcome | undefined
  'store.get': unknown
  'store.keys': string[]
  'store.set': WriteOutcome | undefined
  'theme.clear': Drawn
  'theme.set': Drawn
  'tool.list': { name: string; description: string; mcp: boolean; inputSchema?: Fields }[]
  'tool.register': { tool: string }
  'ui.blit': { deny?: string }
  'ui.cancelNotify': { isSent: boolean }
  'ui.copy': { isCopied: boolean; reason?: string }
  'ui.notify': { isSent: boolean; channel?: string; reason?: string }
  'ui.open': Placement & { value?: unknown }
  'ui.panes': { id: string; title: string; isShown: boolean; isFocused: boolean; isPlaced: boolean }[]
  'ui.place': Placement & { requestId?: string }
  'ui.selection': { text: string; requestId?: string } | undefined
  'ui.view': { deny?: string }
  'wasm.compile': { base64: string }
}
