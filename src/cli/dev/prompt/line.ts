import { parse } from 'unbash'
import { CLASSIC_EVENTS, isClassicEvent } from '../../../events/classic/table.ts'
import type { Fields } from '../../../events/data.ts'
import { nearMiss } from '../../../events/near-miss.ts'
import { MOD_EVENTS, rowOf } from '../../../events/table.ts'
import { ARGUMENTS, buildInput, parseValue } from '../../run/input.ts'

/** What one line of the prompt asks for. */
export type Line =
  | { readonly kind: 'prompt'; readonly text: string }
  | { readonly kind: 'command'; readonly name: string; readonly args: string }
  | { readonly kind: 'event'; readonly event: string; readonly input: Fields; readonly result?: unknown }
  | { readonly kind: 'repeat'; readonly times: number; readonly line: Line }
  | { readonly kind: 'reply' | 'turn'; readonly text: string }
  | { readonly kind: 'help' | 'end' | 'restart' | 'quit' }

/** What a line is read against. */
export interface Vocabulary {
  readonly cwd: string
  /** Those that mods have added. */
  readonly tools: readonly string[]
}

/** The playground's own commands. */
export const BUILT_INS = {
  help: 'lists what to type and the keys',
  turn: 'TEXT is a prompt whose turn stays open for tool calls',
  end: 'lets that turn finish',
  reply: 'TEXT sets what the scripted model says',
  repeat: 'N LINE runs a line N times',
  restart: 'ends the session and starts another',
  quit: 'ends the session and leaves',
}

export const USUAL_TOOLS = Object.keys(ARGUMENTS)
export const EVENT_NAMES = [...Object.keys(MOD_EVENTS), ...Object.keys(CLASSIC_EVENTS)]

const RESULT_FLAG = '--result'

/** Throws, with the remedy, for a line that means nothing. */
export function parseLine(typed: string, vocabulary: Vocabulary): Line {
  const text = typed.trim()
  const [name, rest] = firstWord(text.slice(1))
  switch (text[0]) {
    case '/':
      return { kind: 'command', name, args: rest }
    case '!':
      if (!name) throw new Error('Write a command after the !, as in !ls -la.')
      return eventLine('Bash', [`command=${text.slice(1).trim()}`], vocabulary)
    case ':':
      return colonLine(name, rest, vocabulary)
    default:
      return { kind: 'prompt', text }
  }
}

function colonLine(name: string, rest: string, vocabulary: Vocabulary): Line {
  if (name === 'help' || name === 'end' || name === 'restart' || name === 'quit') return { kind: name }
  if (name === 'turn') return { kind: name, text: rest || 'Go ahead.' }
  if (name === 'reply') return { kind: name, text: rest }
  if (name !== 'repeat') return eventLine(name, wordsOf(rest), vocabulary)
  const [count, inner] = firstWord(rest)
  if (!/^[1-9]\d{0,6}$/.test(count) || !inner || inner.startsWith(':repeat'))
    throw new Error('Write a number and then one line, as in :repeat 3 !npm test.')
  return { kind: name, times: Number(count), line: parseLine(inner, vocabulary) }
}

export function eventLine(
  name: string,
  words: readonly string[],
  { cwd, tools }: Vocabulary,
): Line & { kind: 'event' } {
  const known = [...USUAL_TOOLS, ...tools]
  const isTool = known.includes(name) || name.startsWith('mcp__')
  if (!isTool && !rowOf(name) && !isClassicEvent(name)) {
    const meant = nearMiss(name, [...Object.keys(BUILT_INS), ...known, ...EVENT_NAMES])
    const remedy = meant
      ? `Did you mean :${meant}?`
      : `For a tool of that name, write :tool.call tool=${name}.`
    throw new Error(`"${name}" is no event, and no tool that dev knows. ${remedy}`)
  }
  const flag = words.indexOf(RESULT_FLAG)
  const result = flag < 0 ? undefined : words[flag + 1]
  if (flag >= 0 && result === undefined) throw new Error(`${RESULT_FLAG} needs a value.`)
  const pairs = flag < 0 ? words : words.toSpliced(flag, 2)
  const event = isTool ? 'tool.call' : name
  const input = buildInput(event, isTool ? { tool: name } : {}, pairs, cwd)
  return { kind: 'event', event, input, result: result === undefined ? undefined : parseValue(result) }
}

function firstWord(text: string): [word: string, rest: string] {
  const end = text.search(/\s|$/)
  return [text.slice(0, end), text.slice(end).trim()]
}

/** Splits and unquotes as a shell does, and expands nothing. */
function wordsOf(text: string): string[] {
  const source = `fire ${text}`
  const { commands, errors = [] } = parse(source)
  const command = commands[0]?.command
  const words = command?.type === 'Command' ? command.suffix.filter(node => node.type === 'Word') : []
  const isWhole =
    command?.type === 'Command' &&
    words.length === command.suffix.length &&
    command.end === source.trimEnd().length
  if (errors.length > 0 || !isWhole)
    throw new Error("Put quotes around a value that has spaces or any of ;&|<>()#, as in command='ls | wc'.")
  return words.map(({ value }) => value)
}
