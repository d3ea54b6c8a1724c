import type { Fields } from '../../../events/data.ts'
import type { Source } from './source.ts'
import { inputOf, type Trial, withInput } from './trial.ts'

/** A copy of one part of the event, in a place where no real event has it. */
export interface Decoy {
  readonly wrong: string
  readonly right: string
  apply(trial: Trial): Trial
}

/** Where each part really is, as the hook's author would write it. */
export interface Spelling {
  argument(name: string): string
  field(name: string): string
  /** A mod's `e` holds the arguments themselves, so a decoy for it must be an argument. */
  readonly isFlat: boolean
}

const FIELD_MISTAKES: Readonly<Record<string, string>> = {
  tool_input:
    'toolInput input params parameters arguments args tool_args toolArgs tool_params tool_parameters',
  tool_name: 'toolName tool name',
  tool_response: 'tool_output toolOutput tool_result toolResult toolResponse output result response',
  prompt: 'user_prompt userPrompt user_input user_message message input content query text',
}

const ARGUMENT_MISTAKES: Readonly<Record<string, string>> = {
  command: 'cmd script',
  file_path: 'path filePath filepath file filename file_name fileName',
  content: 'text contents new_content file_text body',
  new_string: 'content new_str newString new_text new_content',
  url: 'uri link',
}

const VARIABLE_MISTAKES: readonly (readonly [RegExp, string])[] = [
  [/^(?:CLAUDE_)?TOOL_(?:INPUT|ARGS|PARAMS)$/, 'tool_input'],
  [/^(?:CLAUDE_)?TOOL_NAME$/, 'tool_name'],
  [/^(?:CLAUDE_)?USER_PROMPT$|^CLAUDE_PROMPT$/, 'prompt'],
  [/^(?:CLAUDE|TOOL)_\w*COMMAND$/, 'command'],
  [/^(?:CLAUDE|TOOL)_\w*FILE(?:_PATHS?)?(?<!ENV_FILE)$/, 'file_path'],
]

/** The decoys for the wrong names that the source holds. `model` shows which parts the event has. */
export function decoysFor(model: Trial, source: Source, spelling: Spelling): Decoy[] {
  const { fields } = model
  const input = 'tool_input' in fields ? inputOf(model) : {}
  const { argument, field, isFlat } = spelling
  const mistakes = (table: Readonly<Record<string, string>>, holder: Fields): [string, string][] =>
    Object.keys(holder).flatMap(right =>
      `${table[right] ?? ''} ${isFlat && holder === fields ? right : ''}`
        .split(' ')
        .filter(wrong => source.words.has(wrong) && (isFlat || !(wrong in holder)))
        .map((wrong): [string, string] => [wrong, right]),
    )
  const beside = (trial: Trial, more: Fields): Trial =>
    isFlat ? withInput(trial, more) : { ...trial, fields: { ...trial.fields, ...more } }

  const inArguments = mistakes(ARGUMENT_MISTAKES, input).map(([wrong, right]) => ({
    wrong: argument(wrong),
    right: argument(right),
    apply: (trial: Trial) => withInput(trial, { [wrong]: inputOf(trial)[right] }),
  }))
  const hoisted = Object.keys(isFlat ? {} : input).map(name => ({
    wrong: field(name),
    right: argument(name),
    apply: (trial: Trial) => beside(trial, { [name]: inputOf(trial)[name] }),
  }))
  const inFields = mistakes(FIELD_MISTAKES, fields).map(([wrong, right]) => ({
    wrong: isFlat ? argument(wrong) : wrong,
    right: field(right),
    apply: (trial: Trial) => beside(trial, { [wrong]: trial.fields[right] }),
  }))
  return [
    ...inArguments,
    ...hoisted,
    ...inFields,
    ...inVariables(model, source, spelling),
    ...inLowerCase(model, source),
  ]
}

function inVariables(model: Trial, { words }: Source, { argument, field, isFlat }: Spelling): Decoy[] {
  const valueIn = (trial: Trial, name: string): unknown => trial.fields[name] ?? inputOf(trial)[name]
  return [...(isFlat ? [] : words)].flatMap(word => {
    const name = VARIABLE_MISTAKES.find(([pattern]) => pattern.test(word))?.[1]
    if (!name || valueIn(model, name) === undefined) return []
    const apply = (trial: Trial): Trial => {
      const value = valueIn(trial, name)
      return {
        ...trial,
        env: { ...trial.env, [word]: typeof value === 'string' ? value : JSON.stringify(value) },
      }
    }
    return { wrong: `$${word}`, right: name in model.fields ? field(name) : argument(name), apply }
  })
}

function inLowerCase({ fields: { tool_name: tool } }: Trial, { words }: Source): Decoy[] {
  const lower = String(tool).toLowerCase()
  if (typeof tool !== 'string' || lower === tool || !words.has(lower)) return []
  const apply = (trial: Trial): Trial => ({ ...trial, fields: { ...trial.fields, tool_name: lower } })
  return [{ wrong: `"${lower}"`, right: `"${tool}"`, apply }]
}
