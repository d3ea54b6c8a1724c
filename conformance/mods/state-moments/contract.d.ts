export type Side = string

declare module 'claude-code' {
  interface PluginState {
    subject: { left: Side; right: Side }
  }
}
