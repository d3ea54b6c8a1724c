import type { ProblemKinds } from './kind.ts'

export const PROBE_PROBLEMS = {
  'not-probed': {
    severity: 'note',
    summary: '`hookchain check --probe` could not try a hook, or could not judge what it did.',
    fix: 'Try it with `hookchain run` or `hookchain test`, where you supply what it needs.',
  },
  'inner-command-failed': {
    severity: 'warning',
    summary:
      "A command inside a handler's script failed, yet the script succeeded. It may have checked nothing.",
    fix: 'Correct that command.',
  },
  'error-swallowed': {
    severity: 'warning',
    summary: 'A script hit a fault of its own, caught the error and succeeded. It never acted on any event.',
    fix: 'Correct that fault, and have the handler print the errors that it catches.',
  },
  'event-never-read': {
    severity: 'error',
    summary: 'A script cannot get at the event on stdin, so it checks nothing.',
    fix: 'Read stdin to its end before anything else uses it or the script exits.',
  },
  'pattern-misread': {
    severity: 'warning',
    summary: 'A pattern is written in another dialect, or with other quoting, than the one that reads it.',
    fix: 'Write it as that program reads it.',
  },
  'question-unseen': {
    severity: 'warning',
    summary: 'A script asks the person a question on a terminal that it does not have.',
    fix: 'At PreToolUse, answer with "permissionDecision": "ask", and the agent asks.',
  },
  'fails-on-escapes': {
    severity: 'error',
    summary: 'A hook works on a plain event, and fails or stops refusing once its JSON holds a backslash.',
    fix: 'Keep the event intact: use "read -r" or "$(cat)", and pass it on with printf %s "$input", not with echo.',
  },
  'hook-unreachable': {
    severity: 'warning',
    summary: 'An earlier hook of the same mod answers every event that a later one asks for.',
    fix: 'Register the narrower hook first, or have the earlier one call `next`.',
  },
  'result-lost': {
    severity: 'error',
    summary: 'A hook works out its decision in a place from which the result never comes back.',
    fix: 'Hand the result on to where the hook answers.',
  },
  'value-keeps-quotes': {
    severity: 'error',
    summary: 'A script takes text from `jq` as JSON, in double quotes, and uses it as if it had none.',
    fix: 'Write "jq -r".',
  },
  'refusal-only-said': {
    severity: 'warning',
    summary: 'A handler printed words of refusal, and the event went ahead.',
    fix: 'Exit 2 from the script itself. An exit in a pipeline, a subshell or a "try", or before "|| true", is lost.',
  },
  'reason-discarded': {
    severity: 'warning',
    summary: "A command throws away its script's stderr, so a block reaches the model with no reason.",
    fix: 'Remove "2>/dev/null" from the command.',
  },
  'answer-unread': {
    severity: 'warning',
    summary: "A handler's JSON holds its answer in fields that no event reads, so it had no effect.",
    fix: 'Use the fields that the event reads.',
  },
  'looks-in-wrong-place': {
    severity: 'error',
    summary: 'A hook acts only when its input comes in a place or a form in which it never does.',
    fix: 'Read the field where the event has it.',
  },
  'fails-on-large-input': {
    severity: 'error',
    summary: 'A hook works on a small event, and fails or stops refusing on a large one.',
    fix: 'Read stdin to its end, never pass it as an argument or a variable, and with "pipefail" do not pipe it into "grep -q".',
  },
  'input-run-as-code': {
    severity: 'error',
    summary:
      "A hook lets a shell run text from the event, so the model's input runs before anyone has allowed it.",
    fix: 'Pass the text as an argument, never through "eval" or inside a command line.',
  },
  'state-in-plugin': {
    severity: 'note',
    summary: "A hook keeps a file in the plugin's folder, which an update replaces.",
    fix: 'Keep it under $CLAUDE_PLUGIN_DATA, or in a mod with `$.store`.',
  },
  'tool-runs-twice': {
    severity: 'warning',
    summary: 'A `tool.call` hook called `next` again after a success, so the tool ran twice.',
    fix: 'Keep the result of the first `next(e)`, and return that.',
  },
} as const satisfies ProblemKinds
