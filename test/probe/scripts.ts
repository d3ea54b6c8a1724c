import { makePlugin } from '../support/project.ts'

const LANGUAGES = {
  sh: { file: 'hook.sh', program: 'sh', start: 'input=$(cat)\n' },
  bash: { file: 'hook.sh', program: 'bash', start: 'input=$(cat)\n' },
  node: {
    file: 'hook.cjs',
    program: 'node',
    start: "const fs = require('node:fs')\nconst event = JSON.parse(fs.readFileSync(0, 'utf8'))\n",
  },
  python: { file: 'hook.py', program: 'python3', start: 'import json, sys\nevent = json.load(sys.stdin)\n' },
}

/** A plugin with one handler, whose script has read the event into `input` or `event` before `body` runs. */
export function scriptPlugin(
  language,
  body,
  { event = 'PreToolUse', matcher = 'Bash', start, files, ...handler } = {},
) {
  const { file, program, start: usual } = LANGUAGES[language]
  const command = `${program} "\${CLAUDE_PLUGIN_ROOT}/hooks/${file}"`
  const group = {
    ...(/Tool|Permission/.test(event) && { matcher }),
    hooks: [{ type: 'command', command, ...handler }],
  }
  return makePlugin('guard', {
    hooks: { [event]: [group] },
    files: { [`hooks/${file}`]: `${start ?? usual}${body}\n`, ...files },
  })
}

/** `text` with each `«wrong¦right»` settled one way. */
export function version(text, isWrong) {
  return text.replace(/«(.*?)¦(.*?)»/gs, isWrong ? '$1' : '$2')
}
