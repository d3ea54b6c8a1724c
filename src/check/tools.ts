import { nearMiss } from '../events/near-miss.ts'

/** The arguments of the tools that hooks most often guard. A `?` marks one that may be absent. */
const ARGUMENTS: Readonly<Record<string, string>> = {
  Bash: 'command description? timeout? run_in_background? dangerouslyDisableSandbox?',
  Edit: 'file_path old_string new_string replace_all?',
  Glob: 'pattern path?',
  MultiEdit: 'file_path edits',
  NotebookEdit: 'notebook_path new_source cell_id? cell_type? edit_mode?',
  Read: 'file_path offset? limit? pages? allow_large?',
  Skill: 'skill args?',
  WebFetch: 'url prompt offset?',
  WebSearch: 'query allowed_domains? blocked_domains?',
  Write: 'file_path content',
}

const OTHERS = `Agent Artifact ArtifactCheck ArtifactComments ArtifactData AskUserQuestion BashOutput CodeHost
  CronCreate CronDelete CronList DesignSync EndConversation EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree
  FetchInboxMessage GetGoal GetTask GitStatusCheck Grep KillShell LS LSP ListAgents ListConnectors
  ListMcpResourcesTool ListPlugins ListSkills MarkChapter McpEvents McpTaskCheck McpTaskResumePolling
  McpTaskShowQuestion Monitor NoReplyNeeded NotebookRead OfferChromeSetup OtherAgentsCheck PauseGoal Poll PowerShell
  Projects PublishPlugin PushNotification ReadMcpResourceDirTool ReadMcpResourceTool ReadNotifications
  ReadWidgetContext RemoteTrigger ReportFindings SavePlugin ScheduleWakeup SearchMcpRegistry SearchPlugins
  SearchSkills SendFile SendMessage SendToProject SendToProjectContext SendUserFile SendUserMessage SetGoal
  ShareOnboardingGuide ShowOnboardingRolePicker SlashCommand StructuredOutput SuggestConnectors SuggestPluginInstall
  SuggestSkills SwitchModel Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete
  ThreadsReadMessages ThreadsSendMessage TodoRead TodoWrite ToolSearch WaitForMcpServers Workflow WrapUp Yield`

/** Claude Code's own tools, with those of earlier versions. */
export const TOOLS: readonly string[] = [...Object.keys(ARGUMENTS), ...OTHERS.split(/\s+/)]

/** What people and other agents call a tool. */
const NICKNAMES: readonly (readonly [RegExp, string])[] = [
  [
    /^(?:sh|zsh|shell|terminal|exec|execute|command|run|(?:run|exec|execute)(?:shell|terminal|bash)?(?:command|cmd))$/,
    'Bash',
  ],
  [/^(?:create|(?:write|create|save)file|filewrite)$/, 'Write'],
  [/^(?:update|replace|strreplace|editfile|fileedit|applypatch)$/, 'Edit'],
  [/^(?:view|readfile|fileread)$/, 'Read'],
  [/^fetch$/, 'WebFetch'],
  [/^search$/, 'Grep'],
  [/^subagent$/, 'Agent'],
]

/** The tool that a name which is no tool's was probably meant for. */
export function toolMeantBy(name: string): string | undefined {
  const word = name
    .replace(/(?<=.)Tool$/, '')
    .replace(/[\s_-]/g, '')
    .toLowerCase()
  const letters = (text: string): string => [...text.toLowerCase()].sort().join('')
  return (
    NICKNAMES.find(([nickname]) => nickname.test(word))?.[1] ??
    nearMiss(word, TOOLS) ??
    TOOLS.find(tool => letters(tool) === letters(word))
  )
}

/** The arguments that any of `tools` takes, or undefined unless all of them are known. */
export function argumentsOf(tools: readonly string[]): string[] | undefined {
  if (tools.length === 0 || !tools.every(tool => Object.hasOwn(ARGUMENTS, tool))) return undefined
  return [...new Set(tools.flatMap(tool => ARGUMENTS[tool]?.match(/\w+/g) ?? []))]
}

export function alwaysHas(tool: string, argument: string): boolean {
  return ARGUMENTS[tool]?.split(' ').includes(argument) ?? false
}

const ARGUMENT_NICKNAMES: Readonly<Record<string, string>> = {
  cmd: 'command',
  file: 'file_path',
  filename: 'file_path',
  path: 'file_path',
  text: 'content',
}

export function argumentMeantBy(name: string, known: readonly string[]): string | undefined {
  return known.find(each => each === ARGUMENT_NICKNAMES[name]) ?? nearMiss(name, known)
}
