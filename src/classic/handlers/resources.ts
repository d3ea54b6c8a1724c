import type { Agent } from 'node:http'
import { dirname } from 'node:path'
import { isProtected, settingsFor } from '../../config/switches.ts'
import type { Configuration, Environment, HandlerSettings, HandlerSource } from '../../config/types.ts'
import { Children } from '../../system/process/children.ts'
import { Standby } from '../ahead/standby.ts'
import type { RunnerOptions } from '../options.ts'
import { EnvFiles } from './env-files.ts'
import { environmentFor, type Variables } from './environment.ts'

/** What one session's handlers share, and what must be released when it ends. */
export class Resources {
  readonly options: RunnerOptions
  readonly children = new Children()
  readonly standby: Standby | undefined
  readonly envFiles = new EnvFiles()
  /** Connections kept alive, by protocol. */
  readonly agents = new Map<string, Agent>()
  readonly #startingEnv: Environment
  #configuration: Configuration

  constructor(options: RunnerOptions) {
    this.options = options
    this.standby = options.interpreters && new Standby(options.interpreters, this.children)
    this.#startingEnv = { ...options.env }
    this.#configuration = options.configuration
  }

  reconfigure(configuration: Configuration): void {
    this.#configuration = configuration
  }

  settings(source: HandlerSource): HandlerSettings {
    return settingsFor(this.#configuration, source)
  }

  environment(source: HandlerSource): Variables {
    // A user's mod can change the session's variables, and must not reach the organization's guards that way.
    const inherited = isProtected(source) ? this.#startingEnv : this.options.env
    const { sessionId, dataDir } = this.options
    const session = { sessionId, dataDir, projectDir: this.projectOf(source) }
    return environmentFor(source, [inherited, this.settings(source).env], session)
  }

  /** A project's own handlers find their scripts and paths in the project that was trusted, wherever the session started. */
  projectOf({ kind, scope }: HandlerSource): string {
    const isProjects = ['project', 'local'].includes(scope ?? kind)
    const folder = isProjects && this.#configuration.folders.find(each => each.kind === 'project')
    return folder ? dirname(folder.path) : this.options.projectDir
  }

  async release(): Promise<void> {
    for (const agent of this.agents.values()) agent.destroy()
    this.standby?.close()
    await this.children.stopAll()
    await this.envFiles.remove()
  }
}
