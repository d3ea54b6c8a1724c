/** What is particular to the place where a component is drawn. */
export interface ComponentRow {
  /** The only elements that it draws. Such a component takes no `hover` either. */
  readonly only?: readonly string[]
  /** A dialog: the host's own drawing must stay in the tree, once. */
  readonly isDialog?: true
  /** Only a matcher that names the component hears it. */
  readonly isOptIn?: true
  /** Each plugin is asked apart for its own part. */
  readonly isPerPlugin?: true
  /** The component that then orders those parts. */
  readonly list?: string
}

const TEXT = ['Box', 'Text']
const PLAIN: ComponentRow = {}

const ROWS = {
  AskUserQuestion: { isDialog: true },
  Ask: { isDialog: true, isOptIn: true, only: [...TEXT, 'Link', 'Code', 'Markdown'] },
  UserMessage: PLAIN,
  AssistantMessage: PLAIN,
  CodeBlock: PLAIN,
  ToolUse: PLAIN,
  ToolResult: PLAIN,
  ToolGroup: PLAIN,
  ToolProgress: PLAIN,
  CommandOutput: PLAIN,
  Spinner: PLAIN,
  TurnDuration: PLAIN,
  InfoNotice: PLAIN,
  Welcome: PLAIN,
  SessionMode: PLAIN,
  PromptHint: PLAIN,
  StatusLine: { only: [...TEXT, 'Link'] },
  Placeholder: { isOptIn: true, only: [] },
  AbovePrompt: { isPerPlugin: true, list: 'AbovePromptList' },
  AbovePromptList: { isOptIn: true },
  BesidePrompt: { isPerPlugin: true, list: 'BesidePromptList', only: [...TEXT, 'Client', 'Image'] },
  BesidePromptList: { isOptIn: true, only: [] },
  AgentRow: PLAIN,
  CommandRow: { isOptIn: true, only: TEXT },
  ContextMenu: { isPerPlugin: true },
  Pane: PLAIN,
  Placed: PLAIN,
  Backdrop: { only: [...TEXT, 'Svg', 'Shader'] },
  Underlay: { isPerPlugin: true, list: 'UnderlayList', only: [...TEXT, 'Raster', 'Client'] },
  UnderlayList: { isOptIn: true, only: [] },
} satisfies Record<string, ComponentRow>

export type Component = keyof typeof ROWS

export const COMPONENTS: Readonly<Record<Component, ComponentRow>> = ROWS

export function isComponent(name: unknown): name is Component {
  return typeof name === 'string' && Object.hasOwn(COMPONENTS, name)
}

/** A plugin's own components begin in lower case, so they never clash with these. */
export function isPluginComponent(name: unknown): name is string {
  return typeof name === 'string' && /^[a-z][A-Za-z0-9]{0,63}$/.test(name)
}
