/** The arguments of tools by name. Add a host's or a server's tools by augmenting it. */
export interface ToolInputs {
  Agent: { prompt: string; description: string; subagent_type?: string; model?: string }
  AskUserQuestion: {
    questions: { question: string; header: string; multiSelect: boolean; options: { label: string }[] }[]
  }
  Bash: { command: string; description?: string; timeout?: number; run_in_background?: boolean }
  Edit: { file_path: string; old_string: string; new_string: string; replace_all?: boolean }
  Glob: { pattern: string; path?: string }
  Grep: { pattern: string; path?: string; glob?: string; output_mode?: string }
  NotebookEdit: { notebook_path: string; new_source: string; cell_id?: string }
  Read: { file_path: string; offset?: number; limit?: number }
  Skill: { skill: string; args?: string }
  WebFetch: { url: string; prompt: string }
  WebSearch: { query: string; allowed_domains?: string[]; blocked_domains?: string[] }
  Write: { file_path: string; content: string }
}
