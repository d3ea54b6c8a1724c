// What each host raises, so that a hook which can never fire there is reported and not just never heard from.
import type { ToolTable } from './tools/mapping.ts'
import { CODEX_TOOLS, GEMINI_TOOLS, PI_TOOLS } from './tools/table.ts'

export interface HostDeclaration {
  readonly title: string
  /** Every event that the agent's own work raises. Events that mods raise through `$` work in every host. */
  readonly events: readonly string[]
  /** Present when the host has a fixed set of built-in tools. */
  readonly tools?: ToolTable
}

const SESSION = [
  'engine.create',
  'plugin.register',
  'session.start',
  'session.end',
  'classic.SessionStart',
  'classic.SessionEnd',
  'classic.FileChanged',
  'classic.ConfigChange',
]

const TOOLS = [
  'tool.call',
  'tool.check',
  'tool.run',
  'classic.PreToolUse',
  'classic.PermissionRequest',
  'classic.PostToolUse',
  'classic.PostToolUseFailure',
]

const TURNS = ['prompt.submit', 'turn.start', 'turn.complete', 'classic.UserPromptSubmit', 'classic.Stop']
const FAILED_TURNS = ['classic.StopFailure', 'classic.Interrupt']
const COMPACTION = ['classic.PreCompact', 'classic.PostCompact']
const SUBAGENTS = ['classic.SubagentStart', 'classic.SubagentStop']

const DECLARATIONS = {
  'ai-sdk': {
    title: 'the AI SDK',
    events: [...SESSION, ...TOOLS, ...TURNS, ...FAILED_TURNS, 'classic.PostToolBatch', 'turn.step'],
  },
  'openai-agents': {
    title: 'OpenAI Agents',
    events: [...SESSION, ...TOOLS, ...TURNS, ...FAILED_TURNS],
  },
  mcp: { title: 'the MCP proxy', events: [...SESSION, ...TOOLS] },
  pi: {
    title: 'pi',
    events: [
      ...SESSION,
      ...TOOLS,
      ...TURNS,
      ...FAILED_TURNS,
      ...COMPACTION,
      'classic.PostToolBatch',
      'command.run',
    ],
    tools: PI_TOOLS,
  },
  codex: {
    title: 'Codex',
    // Codex does not tell a hook whether a command failed.
    events: [
      ...SESSION,
      ...TOOLS.filter(event => event !== 'classic.PostToolUseFailure'),
      ...TURNS,
      ...COMPACTION,
      ...SUBAGENTS,
      'classic.Interrupt',
    ],
    tools: CODEX_TOOLS,
  },
  gemini: {
    title: 'Gemini CLI',
    events: [...SESSION, ...TOOLS, ...TURNS, 'classic.Notification', 'classic.PreCompact'],
    tools: GEMINI_TOOLS,
  },
} satisfies Record<string, HostDeclaration>

export type HostName = keyof typeof DECLARATIONS

export const HOSTS: Readonly<Record<HostName, HostDeclaration>> = DECLARATIONS
