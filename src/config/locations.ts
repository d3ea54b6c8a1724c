import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Environment, LoadOptions, Plugin } from './types.ts'

const MANAGED_DIRS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}

/** Where Claude Code keeps its configuration on this machine. */
export interface Locations {
  readonly managed: string
  readonly user: string
  /** Claude Code's own state, which holds the MCP servers that the user added. */
  readonly userState: string
  readonly projectDir: string
  /** Absent when the project is the home folder, whose `.claude` is the user's own. */
  readonly project?: string
}

export function locate(env: Environment, projectDir: string, { managedDir }: LoadOptions): Locations {
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir()
  const user = resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'))
  const project = join(projectDir, '.claude')
  return {
    managed: resolve(managedDir ?? MANAGED_DIRS[process.platform] ?? '/etc/claude-code'),
    user,
    userState: resolve(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    projectDir,
    project: project === user ? undefined : project,
  }
}

/** What `CLAUDE_PLUGIN_DATA` means for a plugin. */
export function pluginDataDir(dataDir: string, { id }: Pick<Plugin, 'id'>): string {
  return join(dataDir, 'plugins', id.replace(/[^\p{L}\p{N}_-]/gu, '-'))
}
