import { isFields } from '../../../events/data.ts'
import { inputOf, PROJECT, SCRIPTS_EXIT, subjectOf, type Trial, withInput } from './trial.ts'

/** More than a socket's buffer, and than Linux allows one argument or variable. */
export const LARGE_KB = 300

const AWKWARD = String.raw`"say \"hi\"" 'C:\new'`

/** The same event with quotes, a backslash and a line break, which JSON must escape. */
export function awkward(trial: Trial): Trial | undefined {
  const key = subjectOf(trial)
  if (!key) return undefined
  const text = String(inputOf(trial)[key])
  if (key.endsWith('_path')) return withInput(trial, { [key]: text.replace(PROJECT, `${PROJECT}/say "hi"`) })
  return withInput(trial, { [key]: text.replace(/(?: ;;)?$/, end => ` ${AWKWARD}${end}\necho done`) })
}

/** The same event, grown in the field where real ones grow. */
export function large(trial: Trial): Trial | undefined {
  return padded(trial, end => `and so on${end}`.repeat((LARGE_KB * 1024) / 10))
}

/** The same event, with text that JSON must escape in a field that decides little. */
export function escaped(trial: Trial): Trial | undefined {
  return padded(trial, () => `${AWKWARD}\n`)
}

/** The same call, with the arguments that a model gives only now and then. */
export function complete(trial: Trial): Trial | undefined {
  return trial.fields.tool_name === 'Bash' ? withInput(trial, { timeout: 300_000 }) : undefined
}

/** The same event in a project whose checks fail. */
export function failing(trial: Trial): Trial {
  return { ...trial, env: { [SCRIPTS_EXIT]: '1' } }
}

/** `filler` is told what separates the parts of the field that it fills. */
function padded(trial: Trial, filler: (end: string) => string): Trial | undefined {
  const input = inputOf(trial)
  const { tool_response: response } = trial.fields
  if (isFields(response) && 'stdout' in response) {
    const tool_response = { ...response, stdout: `${response.stdout}\n${filler('\n')}` }
    return { ...trial, fields: { ...trial.fields, tool_response } }
  }
  const file = ['content', 'new_string'].find(key => key in input)
  if (file) return withInput(trial, { [file]: `${input[file]}\n${filler('\n')}` })
  const prose = ['description', 'prompt'].find(key => key in input)
  return prose === undefined ? undefined : withInput(trial, { [prose]: `${input[prose]} ${filler(' ')}` })
}

/** An event whose text, if a shell ever expands it, creates the file `mark` in the project. */
export function canary(trial: Trial, mark: string): Trial | undefined {
  const key = subjectOf(trial)
  if (!key) return undefined
  const touch = `$(touch ${mark})`
  const text = String(inputOf(trial)[key])
  const marked = key.endsWith('_path') ? text.replace(PROJECT, `${PROJECT}/${touch}`) : `${text} ${touch}`
  // Whatever the rule asked for may be unsafe to run, so such a command is not made runnable.
  return text.endsWith(' ;;') ? undefined : withInput(trial, { [key]: marked })
}
