import { quoted } from '../../../classic/finding.ts'
import { type Fields, isFields } from '../../../events/data.ts'
import type { Source } from './source.ts'
import { HOME, inputOf, PROJECT, subjectOf, type Trial, withInput } from './trial.ts'

/** One part of the event in a place or a form that a real hook never meets, though its author may expect it. */
export interface Decoy {
  /** What the hook is given, as a noun phrase. */
  readonly given: string
  readonly fix: string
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

const WHOLE = 'the event'
const VARIABLE_MISTAKES: readonly (readonly [RegExp, string])[] = [
  [/^(?:CLAUDE_)?TOOL_(?:INPUT|ARGS|PARAMS)$/, 'tool_input'],
  [/^(?:CLAUDE_)?TOOL_NAME$/, 'tool_name'],
  [/^(?:CLAUDE_)?USER_PROMPT$|^CLAUDE_PROMPT$/, 'prompt'],
  [/^(?:CLAUDE|TOOL)_\w*COMMAND$/, 'command'],
  [/^(?:CLAUDE|TOOL)_\w*FILE(?:_PATHS?)?(?<!ENV_FILE)$/, 'file_path'],
  [/^(?:command|cmd)$/i, 'command'],
  [/^file(?:_?(?:path|name))?$/i, 'file_path'],
  [/^prompt$/i, 'prompt'],
  [/^(?:hook_|json_)?(?:input|payload|json|data|event|stdin)(?:_json|_data)?$/i, WHOLE],
]

const IN_PROJECT = new RegExp(`^${PROJECT}/(?!\\.\\./)`)
const READS_ARGUMENT = /\$\{?1\b|argv\[[12]\]/
const CAN_ACT = /exit\w*\W+2|return 2|deny|drop|block|ask|allow|[cC]ontext|updated|next\(\{/

export const IN_PLUGIN_FOLDER: Decoy = {
  given: "the plugin's folder to run in",
  fix: "Hooks run in the project. Start the path of the plugin's own file at $CLAUDE_PLUGIN_ROOT.",
  apply: trial => ({ ...trial, isInPlugin: true }),
}

export function canAct({ text }: Source): boolean {
  return CAN_ACT.test(text)
}

/** The decoys that the source suggests. `model` shows which parts the event has. */
export function decoysFor(model: Trial, source: Source, spelling: Spelling): Decoy[] {
  if (!canAct(source)) return []
  return [
    ...underOtherNames(model, source, spelling),
    ...(spelling.isFlat ? [] : [...inVariables(model, source, spelling), ...inTheProcess(source)]),
    ...inOtherForms(model, source, spelling),
  ]
}

function instead(wrong: string, right: string, apply: Decoy['apply']): Decoy {
  return { given: quoted(wrong), fix: `Use ${quoted(right)} in place of ${quoted(wrong)}.`, apply }
}

function* underOtherNames(
  model: Trial,
  { words }: Source,
  { argument, field, isFlat }: Spelling,
): Generator<Decoy> {
  const input = 'tool_input' in model.fields ? inputOf(model) : {}
  const beside = (trial: Trial, more: Fields): Trial =>
    isFlat ? withInput(trial, more) : { ...trial, fields: { ...trial.fields, ...more } }
  const written = (names = ''): string[] => names.split(' ').filter(name => words.has(name))

  for (const right of Object.keys(input)) {
    for (const wrong of written(ARGUMENT_MISTAKES[right]))
      yield instead(argument(wrong), argument(right), trial =>
        withInput(trial, { [wrong]: inputOf(trial)[right] }),
      )
    if (!isFlat && words.has(right))
      yield instead(right, argument(right), trial => beside(trial, { [right]: inputOf(trial)[right] }))
  }
  for (const right of Object.keys(model.fields)) {
    // A mod may expect the names that a classic handler would read.
    for (const wrong of written(`${FIELD_MISTAKES[right] ?? ''} ${isFlat ? right : ''}`))
      yield instead(isFlat ? argument(wrong) : wrong, field(right), trial =>
        beside(trial, { [wrong]: trial.fields[right] }),
      )
  }
}

function* inVariables(model: Trial, { words, text }: Source, { argument }: Spelling): Generator<Decoy> {
  const valueIn = (trial: Trial, name: string): unknown =>
    name === WHOLE ? trial.fields : (trial.fields[name] ?? inputOf(trial)[name])
  for (const word of words) {
    const name = VARIABLE_MISTAKES.find(([pattern]) => pattern.test(word))?.[1]
    if (!name || valueIn(model, name) === undefined) continue
    const isRead = new RegExp(String.raw`(?:\$\{?|env\w*\W{1,2}(?:get\W+)?)${word}\b`).test(text)
    if (!isRead || new RegExp(String.raw`\b${word}=\S`).test(text)) continue
    const apply = (trial: Trial): Trial => {
      const value = valueIn(trial, name)
      return {
        ...trial,
        env: { ...trial.env, [word]: typeof value === 'string' ? value : JSON.stringify(value) },
      }
    }
    const part = name === WHOLE ? name : quoted(name in model.fields ? name : argument(name))
    const fix = `Nothing sets that variable. Read ${part} from the JSON on stdin.`
    yield { given: quoted(`$${word}`), fix, apply }
  }
}

function* inTheProcess({ text, files }: Source): Generator<Decoy> {
  if (READS_ARGUMENT.test(text)) {
    const fix = 'Read the event from stdin.'
    yield { given: 'the event as an argument', fix, apply: trial => ({ ...trial, isArgument: true }) }
  }
  if (files.length > 1) yield IN_PLUGIN_FOLDER
}

function* inOtherForms(model: Trial, { words, text }: Source, { isFlat }: Spelling): Generator<Decoy> {
  const { tool_name: tool } = model.fields
  const lower = String(tool).toLowerCase()
  if (typeof tool === 'string' && lower !== tool && words.has(lower))
    yield instead(`"${lower}"`, `"${tool}"`, trial => ({
      ...trial,
      fields: { ...trial.fields, tool_name: lower },
    }))
  if (isFields(model.fields.tool_response) && 'stdout' in model.fields.tool_response) {
    const apply = (trial: Trial): Trial => ({
      ...trial,
      fields: { ...trial.fields, tool_response: Object(trial.fields.tool_response).stdout },
    })
    if (!isFlat && words.has('tool_response'))
      yield { given: '`tool_response` as text', fix: 'Read `tool_response.stdout`.', apply }
  }
  if (subjectOf(model) === 'file_path') {
    const apply = (trial: Trial): Trial =>
      withInput(trial, { file_path: String(inputOf(trial).file_path).replace(IN_PROJECT, '') })
    const fix = '`file_path` is always absolute. Compare its end, or make it relative first.'
    yield { given: 'a relative `file_path`', fix, apply }
    if (!text.includes('~/')) return
    yield {
      given: 'a `file_path` that starts with ~',
      fix: '`file_path` is always absolute. Expand the ~ before you compare.',
      apply: trial => withInput(trial, { file_path: String(inputOf(trial).file_path).replace(HOME, '~') }),
    }
  }
}
