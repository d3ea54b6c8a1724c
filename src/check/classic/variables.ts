import { nearMiss } from '../../events/near-miss.ts'
import { type Findings, found } from '../finding.ts'
import { lineAt, mayReadStdin, type VariableUse } from '../scripts/script.ts'
import type { Target } from '../target.ts'
import { rowOf, type Subject } from './subject.ts'

const SET = ['CLAUDE_PROJECT_DIR', 'CLAUDE_PLUGIN_ROOT', 'CLAUDE_PLUGIN_DATA', 'CLAUDE_ENV_FILE']
const OPTION = 'CLAUDE_PLUGIN_OPTION_'

/** Variables that people expect, and what holds the value instead: a variable, or a field of stdin. */
const EXPECTED: readonly (readonly [RegExp, string])[] = [
  [/^(?:CLAUDE_)?TOOL_NAME$|^CLAUDE_TOOL$/i, 'tool_name'],
  [/^(?:CLAUDE_)?TOOL_(?:OUTPUT|RESULT|RESPONSE)/i, 'tool_response'],
  [
    /^(?:CLAUDE_)?(?:TOOL_(?:INPUT|ARG|PARAM|FILE|COMMAND)|FILE_PATH)|^CLAUDE_(?:BASH_)?(?:COMMAND|FILE)$/i,
    'tool_input',
  ],
  [/^(?:CLAUDE_)?USER_PROMPT$|^CLAUDE_PROMPT$/, 'prompt'],
  [/^CLAUDE_SESSION_ID$/, 'session_id'],
  [/^(?:CLAUDE_)?TRANSCRIPT_PATH$/, 'transcript_path'],
  [/^CLAUDE_(?:HOOK_)?EVENT(?:_NAME|_TYPE)?$/, 'hook_event_name'],
  [/^CLAUDE_NOTIFICATION(?:_(?:MESSAGE|TEXT|TITLE|TYPE))?$/, 'message'],
  [/^(?:CLAUDE_)?STOP_HOOK_ACTIVE$/i, 'stop_hook_active'],
  [/^(?:CLAUDE_(?:CODE_)?)?PLUGIN_(?:ROOT|DIR|PATH|HOME)$/, 'CLAUDE_PLUGIN_ROOT'],
  [/^CLAUDE_(?:CODE_)?(?:PROJECT_(?:ROOT|PATH)|WORKING_DIR|WORKSPACE(?:_DIR)?|CWD)$/, 'CLAUDE_PROJECT_DIR'],
]

export function* checkVariables(subject: Subject, { env }: Target): Findings {
  const { script, company } = subject
  const seen = new Set<string>()
  for (const use of script.variables) {
    const { name, at } = use
    const isSetEarlier = company.some(
      ({ source }) => source !== script.source && source.text.includes(`${name}=`),
    )
    if (seen.has(name) || isSetEarlier || (!script.isWhole && !name.startsWith('CLAUDE_'))) continue
    seen.add(name)
    const fix =
      SET.includes(name) || name.startsWith(OPTION)
        ? whereSet(use, subject)
        : name in env
          ? undefined
          : remedyFor(use, subject)
    if (fix) yield found('variable-unset', at, `Nothing sets $${name} for this handler, so it is empty.`, fix)
  }
}

/** For a variable that only some handlers get. */
function whereSet(
  { name, hasFallback }: VariableUse,
  { handler, sharers, script }: Subject,
): string | undefined {
  const { plugin, root } = handler.source
  if (name === 'CLAUDE_ENV_FILE') {
    const isGiven = sharers.some(each => rowOf(each).hasEnvFile)
    return isGiven || !script.source.text.includes('export ')
      ? undefined
      : 'Move the handler to SessionStart, CwdChanged or FileChanged.'
  }
  if (name.startsWith(OPTION) && plugin) {
    const declared = Object.keys(plugin.userConfig).map(key => OPTION + key.replace(/\W/g, '_').toUpperCase())
    const meant = nearMiss(name, declared)
    return declared.includes(name)
      ? undefined
      : meant
        ? `Write $${meant}.`
        : 'Declare the option in "userConfig".'
  }
  return name.startsWith('CLAUDE_PLUGIN_') && !root && !hasFallback
    ? 'Use $CLAUDE_PROJECT_DIR outside a plugin.'
    : undefined
}

function remedyFor({ name, hasFallback, at }: VariableUse, { script }: Subject): string | undefined {
  const { source } = script
  const { text, file, language } = source
  const instead = EXPECTED.find(([expected]) => expected.test(name))?.[1] ?? nearMiss(name, SET)
  if (!instead)
    return !file && language === 'sh' && /^[a-z]/.test(name) && !hasFallback
      ? 'Read the event from stdin.'
      : undefined
  if (
    hasFallback &&
    instead === 'CLAUDE_PROJECT_DIR' &&
    /[cp]wd\s*\(?\)|\$\{?PWD|:-\.\}/.test(lineAt(source, at))
  )
    return undefined
  const isVariable = SET.includes(instead)
  const hasOtherSource = isVariable || mayReadStdin(source) || text.includes('CLAUDE_CODE_SESSION_ID')
  if (hasFallback && hasOtherSource && (text.includes(instead) || text.includes(`{${name}:-$`)))
    return undefined
  return isVariable ? `Write $${instead}.` : `Read \`${instead}\` from the JSON on stdin.`
}
