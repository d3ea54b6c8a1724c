import type { Agent } from 'node:http'
import { settingsFor } from '../../config/switches.ts'
import type { Configuration, Environment, HandlerSettings, HandlerSource } from '../../config/types.ts'
import type { RunnerOptions } from '../options.ts'
import { Children } from '../process/children.ts'
import { EnvFiles } from './env-files.ts'
import { environmentFor } from './environment.ts'

/** What one session's handlers share, and what must be released when it ends. */
export class Resources {
  readonly options: RunnerOptions
  readonly children = new Children()
  readonly envFiles = new EnvFiles()
  /** Connections kept alive, by protocol. */
  readonly agents = new Map<string, Agent>()
  #configuration: Configuration
  #environments = new WeakMap<HandlerSource, Environment>()

  constructor(options: RunnerOptions) {
    this.options = options
    this.#configuration = options.configuration
  }

  reconfigure(configuration: Configuration): void {
    this.#configuration = configuration
    this.#environments = new WeakMap()
  }

  settings(source: HandlerSource): HandlerSettings {
    return settingsFor(this.#configuration, source)
  }

  environment(source: HandlerSource): Environment {
    const env = this.#environments.get(source) ?? environmentFor(source, this.settings(source), this.options)
    this.#environments.set(source, env)
    return env
  }

  async release(): Promise<void> {
    for (const agent of this.agents.values()) agent.destroy()
    await this.children.stopAll()
    await this.envFiles.remove()
  }
}
