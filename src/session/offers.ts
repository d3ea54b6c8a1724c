import { type Fields, isFields } from '../events/data.ts'
import type { Conversation } from './conversation.ts'
import type { Flight } from './flight.ts'
import type { CommandInfo, ToolInfo } from './host.ts'
import type { CommandOutcome } from './outcomes.ts'
import { announce } from './raise.ts'
import { serve } from './serve.ts'
import type { CommandOptions } from './types.ts'

export async function listTools(conversation: Conversation): Promise<ToolInfo[]> {
  const known = [...(conversation.host.tools ?? []), ...conversation.nouns.registries.tools]
  return (await list(conversation, 'tool.list')).map(entry => {
    const name = String(entry.name)
    const source = known.find(tool => tool.name === name)
    const schema = source?.inputSchema ?? entry.inputSchema
    const description = source?.description ?? String(entry.description ?? '')
    return { name, description, inputSchema: isFields(schema) ? schema : { type: 'object' } }
  })
}

export async function listCommands(conversation: Conversation): Promise<CommandInfo[]> {
  return (await list(conversation, 'command.list')).flatMap(({ name, description = '' }) => {
    const { isHidden, argumentHint, origin } = conversation.nouns.registries.command(String(name)) ?? {}
    const details = { ...(argumentHint && { argumentHint }), ...(origin && { plugin: origin.plugin }) }
    return isHidden ? [] : { name: String(name), description: String(description), ...details }
  })
}

export async function runCommand(
  conversation: Conversation,
  typed: string,
  args: string,
  { signal, presentation = { isFullscreen: false, columns: 80 } }: CommandOptions,
): Promise<CommandOutcome> {
  const name = typed.replace(/^\//, '')
  const command = conversation.nouns.registries.command(name)?.name ?? name
  const input = {
    command,
    args,
    origin: { kind: 'composer' },
    presentation,
  }
  return raiseServed(conversation, 'command.run', input, { signal })
}

async function list(conversation: Conversation, event: string): Promise<Fields[]> {
  const { value, deny } = await raiseServed(conversation, event, {}, {})
  if (!Array.isArray(value)) throw new Error(`A hook on ${event} gave no list${deny ? `: ${deny}` : '.'}`)
  return value.filter(isFields)
}

function raiseServed(
  conversation: Conversation,
  event: string,
  input: Fields,
  flight: Flight,
): Promise<Fields> {
  return announce(conversation, event, input, flight, (e, below) => serve(conversation, event, e, below))
}
