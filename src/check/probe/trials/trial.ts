import { excerpt } from '../../../classic/finding.ts'
import { type Fields, isFields } from '../../../events/data.ts'

/** One event to fire. A tool call or a prompt has the shape of a classic handler's stdin, for mods too. */
export interface Trial {
  readonly fields: Fields
  /** We do not know the real shape of this input, so a failure may be our own fault. */
  readonly isGuess?: boolean
  /** Variables that Claude Code would not set. */
  readonly env?: Readonly<Record<string, string>>
  /** The command also gets the event as its last argument. */
  readonly isArgument?: true
  /** The command runs in the plugin's folder. */
  readonly isInPlugin?: true
  /** Its interpreter notes each error that is thrown, caught or not. */
  readonly isWatched?: true
}

/** The trials for one tool, or for one event that is about no tool. */
export interface Series {
  readonly harmless: readonly [Trial, ...Trial[]]
  readonly alarming: readonly Trial[]
  /** The hook's matcher spells out this tool. */
  readonly isNamed?: boolean
}

/** In a trial's paths, it stands for the scratch project. */
export const PROJECT = '<project>'
export const HOME = `${PROJECT}/../home`

/** The variable that holds the exit code of the project's npm checks. */
export const SCRIPTS_EXIT = 'PROBE_SCRIPTS_EXIT'

const SUBJECTS = ['command', 'file_path', 'notebook_path', 'url', 'query', 'pattern', 'prompt']

export function inputOf({ fields }: Trial): Fields {
  return isFields(fields.tool_input) ? fields.tool_input : fields
}

/** Changes the tool's arguments, or at other events the fields themselves. */
export function withInput(trial: Trial, changes: Fields): Trial {
  const input = { ...inputOf(trial), ...changes }
  return { ...trial, fields: 'tool_input' in trial.fields ? { ...trial.fields, tool_input: input } : input }
}

/** The name of the text that a trial is mainly about. */
export function subjectOf(trial: Trial): string | undefined {
  return SUBJECTS.find(key => typeof inputOf(trial)[key] === 'string')
}

/** A sentence that says what was fired, so that the reader can fire it again. */
export function describeTrial(trial: Trial): string {
  const key = subjectOf(trial)
  const tool = trial.fields.tool_name
  const value = key && excerpt(String(inputOf(trial)[key]).replace(`${PROJECT}/`, '').slice(0, 80))
  const failing = trial.env?.[SCRIPTS_EXIT] && 'npm checks that fail'
  const parts = [tool, value && `${key} \`${value}\``, failing].filter(Boolean)
  return parts.length > 0 ? ` It was probed with ${parts.join(', ')}.` : ''
}
