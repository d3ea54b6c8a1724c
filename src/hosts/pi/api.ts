// The part of pi's extension API that the adapter uses. pi hands it over at run time, so it is no dependency.
import type { Fields } from '../../events/data.ts'

export interface TextPart {
  readonly type: 'text'
  readonly text: string
}

export type Part = TextPart | { readonly type: 'image'; readonly data: string; readonly mimeType: string }

export interface AssistantMessage {
  readonly role: 'assistant'
  readonly content: readonly (
    | TextPart
    | { readonly type: 'thinking' }
    | { readonly type: 'toolCall'; readonly id: string; readonly name: string; readonly arguments: Fields }
  )[]
  readonly model: string
  readonly usage: { readonly input: number; readonly output: number }
  readonly stopReason: string
  readonly errorMessage?: string
}

export interface PiModel {
  readonly id: string
  readonly api: string
  readonly provider: string
}

interface DialogOptions {
  readonly signal?: AbortSignal
}

export interface Tui {
  readonly terminal: { readonly rows: number }
  requestRender(): void
}

export interface PiContext {
  readonly cwd: string
  readonly hasUI: boolean
  /** `tui` in a terminal. */
  readonly mode: string
  readonly signal: AbortSignal | undefined
  readonly model: PiModel | undefined
  readonly modelRegistry: {
    complete(model: PiModel, context: object, options: object): Promise<AssistantMessage>
  }
  readonly sessionManager: { getSessionId(): string }
  readonly ui: {
    confirm(title: string, message: string, options?: DialogOptions): Promise<boolean>
    select(title: string, choices: string[], options?: DialogOptions): Promise<string | undefined>
    input(title: string, placeholder?: string, options?: DialogOptions): Promise<string | undefined>
    notify(message: string, type?: 'info' | 'warning' | 'error'): void
    setStatus(key: string, text: string | undefined): void
    setWidget(
      key: string,
      create: (tui: Tui) => { render(columns: number): string[]; invalidate(): void },
    ): void
  }
  abort(): void
}

/** A message that the model reads and no person typed. */
export interface CustomMessage {
  readonly customType: string
  readonly content: string
  readonly display: boolean
}

export interface ToolEvent {
  readonly toolName: string
  readonly toolCallId: string
  /** Changing it changes the call. */
  readonly input: Record<string, unknown>
}

export interface ToolResult {
  readonly content: Part[]
  readonly details?: unknown
  readonly structuredContent?: unknown
  readonly isError?: boolean
}

/** The end of a request or of a run, where entries may be added and the model sent back. */
export interface Boundary {
  readonly entries: readonly object[]
  readonly continue?: boolean
}

/** Each event, and what a handler may answer. */
export interface PiEvents {
  session_start: [{ reason: 'startup' | 'reload' | 'new' | 'resume' | 'fork' }, never]
  session_shutdown: [{ reason: 'quit' | 'reload' | 'new' | 'resume' | 'fork' }, never]
  session_before_compact: [
    { reason: string; customInstructions?: string; signal: AbortSignal },
    { cancel: true },
  ]
  session_compact: [{ compactionEntry: { summary: string } }, never]
  session_compact_failed: [object, never]
  input: [
    { text: string; streamingBehavior?: 'steer' | 'followUp' },
    { action: 'handled' } | { action: 'transform'; text: string },
  ]
  tool_call: [ToolEvent, { block: true; reason: string }]
  tool_result: [ToolEvent & ToolResult, ToolResult]
  tool_execution_end: [{ toolCallId: string }, never]
  turn_end: [Boundary & { message: AssistantMessage; toolResults: readonly unknown[] }, Boundary]
  agent_before_settle: [Boundary & { outcome: 'completed' | 'aborted' | 'error' }, Boundary]
  agent_settled: [{ aborted: boolean }, never]
}

export type EventOf<Name extends keyof PiEvents> = PiEvents[Name][0]
export type AnswerTo<Name extends keyof PiEvents> = Promise<PiEvents[Name][1] | undefined>

export interface PiApi {
  on<Name extends keyof PiEvents>(
    event: Name,
    handler: (event: EventOf<Name>, context: PiContext) => AnswerTo<Name> | Promise<void>,
  ): unknown
  getAllTools(): readonly { readonly name: string; readonly description: string }[]
  getActiveTools(): string[]
  setActiveTools(names: string[]): void
  registerTool(tool: {
    name: string
    label: string
    description: string
    parameters: object
    execute(id: string, input: Fields, signal: AbortSignal | undefined): Promise<ToolResult>
  }): void
  registerCommand(name: string, command: { description: string; handler(args: string): Promise<void> }): void
  sendMessage(
    message: CustomMessage,
    options?: { triggerTurn?: boolean; deliverAs?: 'steer' | 'followUp' | 'nextTurn' },
  ): void
  setSessionName(name: string): void
}
