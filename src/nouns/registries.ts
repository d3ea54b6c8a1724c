import type { Fields } from '../events/data.ts'
import type { Origin } from '../events/origin.ts'
import type { Answers, Input } from './answers.ts'
import { pluginIdOf, type SessionFacts } from './facts.ts'

const NAME = /^[\w-]{1,64}$/
const MAX_ALIASES = 8

interface Owned {
  /** The plugin that registered it. */
  readonly origin: Origin
}

export type RegisteredCommand = Input<'command.register'> & Owned
/** Its `name` is the full one, `mcp__<plugin>__<name>`. */
export type RegisteredTool = Input<'tool.register'> & Owned

/** The commands and tools that mods have added to one session. */
export class Registries {
  readonly #entries = {
    command: new Map<string, RegisteredCommand>(),
    tool: new Map<string, RegisteredTool>(),
  }

  get commands(): RegisteredCommand[] {
    return [...this.#entries.command.values()]
  }

  get tools(): RegisteredTool[] {
    return [...this.#entries.tool.values()]
  }

  /** The command with this name or alias. */
  command(name: string): RegisteredCommand | undefined {
    return this.#entries.command.get(name) ?? this.commands.find(each => each.aliases?.includes(name))
  }

  tool(name: string): RegisteredTool | undefined {
    return this.#entries.tool.get(name)
  }

  addCommand(spec: Input<'command.register'>, origin: Origin): string {
    const { name, aliases = [] } = spec
    for (const each of [name, ...aliases]) checkName('command', each)
    if (aliases.length > MAX_ALIASES) throw new Error(`A command can have ${MAX_ALIASES} aliases at most.`)
    for (const other of this.commands.filter(each => each.name !== name)) {
      const held = [other.name, ...(other.aliases ?? [])].map(each => each.toLowerCase())
      const taken = aliases.find(alias => held.includes(alias.toLowerCase()))
      if (taken) throw new Error(`The alias "${taken}" already runs /${other.name}. Choose another.`)
    }
    checkOwner(`/${name}`, this.#entries.command.get(name), origin)
    this.#entries.command.set(name, { ...spec, origin })
    return name
  }

  addTool(spec: Input<'tool.register'>, origin: Origin): string {
    checkName('tool', spec.name)
    const name = toolName(origin.plugin, spec.name)
    checkOwner(name, this.tool(name), origin)
    this.#entries.tool.set(name, { ...spec, name, origin })
    return name
  }

  /** Leaves another plugin's entry alone. A tool may go by its short name. */
  unregister(kind: 'command' | 'tool', name: string, plugin: string): void {
    const entries = this.#entries[kind]
    const key = kind === 'tool' && !entries.has(name) ? toolName(plugin, name) : name
    if (entries.get(key)?.origin.plugin === plugin) entries.delete(key)
  }

  dropPlugin(plugin: string): void {
    for (const { name } of this.commands) this.unregister('command', name, plugin)
    for (const { name } of this.tools) this.unregister('tool', name, plugin)
  }
}

export function registryAnswers(registries: Registries, facts: SessionFacts): Answers {
  return {
    'command.register': (e, { origin }) => ({ command: registries.addCommand(e, origin) }),
    'command.dispose': (e, { origin }) => registries.unregister('command', e.name, origin.plugin),
    'command.list': () => registries.commands.map(describeCommand),
    'tool.register': (e, { origin }) => ({ tool: registries.addTool(e, origin) }),
    'tool.dispose': (e, { origin }) => registries.unregister('tool', e.name, origin.plugin),
    'tool.list': () => [
      ...facts.tools.map(({ name, description }) => ({ name, description, mcp: name.startsWith('mcp__') })),
      ...registries.tools.map(tool => describeTool(tool, facts)),
    ],
  }
}

function describeCommand({ name, description, origin }: RegisteredCommand): Fields {
  return { name, description, source: 'plugin', plugin: origin.plugin }
}

function describeTool({ name, description, origin }: RegisteredTool, facts: SessionFacts): Fields {
  const registeredBy = { plugin: pluginIdOf(facts, origin), tier: origin.tier }
  return { name, description, mcp: true, registeredBy }
}

function toolName(plugin: string, name: string): string {
  return `mcp__${plugin.replace(/[^\w-]/g, '_')}__${name}`
}

function checkName(kind: string, name: string): void {
  if (NAME.test(name)) return
  throw new Error(`"${name}" cannot name a ${kind}. Use 1 to 64 letters, digits, "_" or "-".`)
}

function checkOwner(label: string, held: Owned | undefined, { plugin }: Origin): void {
  if (held === undefined || held.origin.plugin === plugin) return
  throw new Error(`The plugin ${held.origin.plugin} has already registered ${label}. Choose another name.`)
}
