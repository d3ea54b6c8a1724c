import { type Fields, isFields } from '../data.ts'
import { asObject, asText, type Methods, mayTake, pick, sentBy, TAKES_EVENT, takes } from './arguments.ts'

/** A plugin's record for the collector travels under one fixed event name. */
function collectorRecord(entry: Fields, plugin: string): Fields {
  const event = 'plugin_event'
  const own = { 'event.name': event, plugin_id: plugin, plugin_event_name: entry.event }
  const attributes = { ...(isFields(entry.attributes) && entry.attributes), ...own }
  return { to: 'collector', event, attributes, loggedAt: new Date().toISOString() }
}

export const SESSION_METHODS: Methods = {
  'session.messages': mayTake('last', 'after', 'name', 'as', 'agentId', 'id'),
  'session.usage': mayTake('breakdown', 'columns'),
  'session.redact': { gather: ([text]) => ({ text }) },
  'session.waitUntil': { returns: 'nothing', gather: ([, options]) => pick(options, 'label') },
  'session.compact': { gather: ([input]) => ({ trigger: 'plugin', ...pick(input, 'instructions') }) },
  'session.load': takes('id', 'messages'),
  'session.send': {
    gather([input], caller) {
      const { to, text } = asObject(input, '{ to, text }')
      const address = isFields(to) ? (to.sessionId ?? to.agentId) : to
      return { to: asText(address, 'address'), text: asText(text, 'text'), origin: sentBy(caller) }
    },
  },
  'session.append': {
    gather([input], caller) {
      const message = asObject(asObject(input, '{ message }').message, '{ message: { type, content } }')
      if (message.type !== 'user' && message.type !== 'system')
        throw new TypeError('A plugin can append only a row whose `type` is "user" or "system".')
      if (!Array.isArray(message.content)) throw new TypeError('The `content` must be a list of blocks.')
      return {
        message: { ...message, ...(message.type === 'user' && { role: 'user', isMeta: true }) },
        door: 'note',
        origin: sentBy(caller),
        uuid: crypto.randomUUID(),
        ...pick(input, 'agentId'),
      }
    },
  },
  'turn.abort': takes('turnId'),
  'prompt.submit': {
    gather([input], caller) {
      const { text, asUser } = asObject(input, '{ text }')
      if (asText(text, 'text').startsWith('/'))
        throw new TypeError('A text that starts with a slash is a command. Run it with $.command.run.')
      const origin = { ...sentBy(caller), ...(asUser === true && { asUser }) }
      return { text, wait: false, origin }
    },
  },
  'prompt.fill': {
    gather: ([input], caller) => ({
      mode: 'replace',
      ...pick(asObject(input, '{ text }'), 'text', 'mode', 'decorations', 'cursor'),
      origin: sentBy(caller),
    }),
  },
  'prompt.suggest': {
    gather: ([input], caller) => ({ text: asObject(input, '{ text }').text, origin: sentBy(caller) }),
  },
  'prompt.paint': takes('decorations', 'text'),
  'prompt.media': takes('id', 'offset'),
  'prompt.compose': mayTake('model', 'promptModel', 'surfaces', 'tools', 'outputStyle', 'traits'),
  'telemetry.log': {
    gather([input], { plugin }) {
      const entry = asObject(input, '{ to, event }')
      return entry.to === 'collector' ? collectorRecord(entry, plugin) : { ...entry, to: 'anthropic' }
    },
    unwrap: nothingOrThrow,
  },
  'telemetry.mark': { ...TAKES_EVENT, unwrap: nothingOrThrow },
}

/** Telemetry events are the engine's, yet their methods reject on a deny as calls do. */
function nothingOrThrow({ deny }: Fields): undefined {
  if (typeof deny === 'string') throw new Error(deny)
}
