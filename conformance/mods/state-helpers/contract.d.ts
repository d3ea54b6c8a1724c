import type { Shaped, StateFamily } from 'claude-code'

export type SubjectCount = number

declare module 'claude-code' {
  interface PluginState {
    subject: { count: SubjectCount; label: string; open: StateFamily<boolean>; draft: Shaped<string> }
  }
}
