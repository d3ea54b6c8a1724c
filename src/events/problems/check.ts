import type { ProblemKinds } from './kind.ts'

export const CHECK_PROBLEMS = {
  'not-checked': {
    severity: 'note',
    summary: '`hookchain check` could not look at something.',
    fix: 'Check it another way.',
  },
  'handler-switched-off': {
    severity: 'warning',
    summary: 'A setting keeps a handler from running.',
    fix: 'Change that setting if the handler should run.',
  },
  'file-not-read': {
    severity: 'warning',
    summary: 'A manifest, hooks file or module is in a place where it is never loaded.',
    fix: 'Move the file, or name it in hooks/hooks.json.',
  },
  'refused-by-claude-code': {
    severity: 'warning',
    summary: 'A file loads here, but Claude Code refuses it, so its hooks do not run there.',
    fix: 'Write the file as Claude Code expects it.',
  },
  'fails-validation': {
    severity: 'warning',
    summary:
      "A manifest has a field that Claude Code's validator refuses, though the plugin's hooks run there.",
    fix: 'Correct the field.',
  },
  'differs-in-claude-code': {
    severity: 'warning',
    summary: 'A hook works here only because hookchain departs from Claude Code on purpose.',
    fix: 'Write the hook so that it works in both.',
  },
  'matcher-never-matches': {
    severity: 'warning',
    summary: 'A matcher, or a part of it, fits nothing that its event sends.',
    fix: 'Match a field that the event has, with a value that it can take.',
  },
  'timeout-unlikely': {
    severity: 'warning',
    summary: 'A timeout looks like milliseconds, or is too short for a program to start.',
    fix: 'Give the timeout in seconds.',
  },
  'timeout-capped': {
    severity: 'note',
    summary: "A plugin's SessionEnd handler has a longer timeout than the event allows.",
    fix: 'Keep the handler quick, or start the slow work in a detached process.',
  },
  'option-may-be-unset': {
    severity: 'warning',
    summary:
      'A command names an option that is not required, and does not start while that option has no stored value.',
    fix: 'Make the option "required", or read $CLAUDE_PLUGIN_OPTION_<KEY> in the script with a default of its own.',
  },
  'option-undeclared': {
    severity: 'warning',
    summary: 'A mod reads an option that its manifest does not declare.',
    fix: 'Declare it in the "userConfig" of the manifest.',
  },
  'path-unquoted': {
    severity: 'warning',
    summary: 'A folder variable in a command has no quotes, so the command breaks in a path with a space.',
    fix: 'Put double quotes around the path.',
  },
  'path-not-expanded': {
    severity: 'error',
    summary: 'A path or URL is written so that it is taken literally, and names nothing.',
    fix: 'Put a variable in double quotes, and separate folders with /.',
  },
  'path-relative': {
    severity: 'warning',
    summary: "A command names a script by a relative path, which starts at the agent's current folder.",
    fix: 'Start the path with "${CLAUDE_PLUGIN_ROOT}" or "${CLAUDE_PROJECT_DIR}".',
  },
  'path-outside-plugin': {
    severity: 'warning',
    summary: "A plugin's command names a file that is not installed with the plugin.",
    fix: 'Move the file into the plugin, and start its path with "${CLAUDE_PLUGIN_ROOT}".',
  },
  'exec-form-has-shell': {
    severity: 'error',
    summary: 'A handler with `args` uses shell syntax, which nothing reads there.',
    fix: 'Write each word plainly, with ${CLAUDE_PLUGIN_ROOT} in braces, or remove "args" and write one shell command.',
  },
  'bash-under-sh': {
    severity: 'warning',
    summary: 'Code that runs in sh uses bash syntax, which fails where sh is dash.',
    fix: 'Put it in a script that starts with "#!/usr/bin/env bash".',
  },
  'node-too-old': {
    severity: 'error',
    summary:
      'The `node` on PATH does not take the options or the TypeScript that a handler gives it, so the handler checks nothing.',
    fix: 'Ship JavaScript that needs no such option, or put Node 22.18 or newer on PATH. "onFailure": "block" makes the failure block.',
  },
  'script-interpreter': {
    severity: 'error',
    summary: 'A script is run by a program that cannot read it.',
    fix: 'Start the script with a #! line, or the command with its interpreter.',
  },
  'script-line-endings': {
    severity: 'error',
    summary: 'A script has Windows line endings, which the system or the shell cannot read.',
    fix: 'Save it with LF line endings, and add "* text eol=lf" to .gitattributes.',
  },
  'script-syntax': {
    severity: 'error',
    summary: "A handler's command or script does not parse.",
    fix: 'Correct the syntax.',
  },
  'script-import-missing': {
    severity: 'error',
    summary: "A handler's script imports a file or package that is not there.",
    fix: 'Bundle the package into the script, or declare it in package.json.',
  },
  'variable-unset': {
    severity: 'warning',
    summary: 'A handler reads an environment variable that nothing sets.',
    fix: 'Read the event from stdin.',
  },
  'input-field-unknown': {
    severity: 'warning',
    summary: 'A hook reads or sets a field that its event does not have.',
    fix: 'Use the name that the event has.',
  },
  'stdin-read-twice': {
    severity: 'error',
    summary: 'A script reads stdin a second time, when it is empty.',
    fix: 'Read it once, with input=$(cat), and pass "$input" to each command.',
  },
  'exit-swallowed': {
    severity: 'error',
    summary: 'An exit 2 never reaches the agent, so it blocks nothing.',
    fix: "Make the script the command's last step, with no pipe, || or & after it.",
  },
  'reason-on-stdout': {
    severity: 'warning',
    summary: 'A handler blocks with exit 2 and prints its reason on stdout, where it is not read.',
    fix: 'Print the reason on stderr.',
  },
  'output-unescaped': {
    severity: 'warning',
    summary: 'A shell script puts text from the event into JSON without escaping it.',
    fix: 'Build the JSON with jq -n --arg.',
  },
  'guard-too-late': {
    severity: 'warning',
    summary: 'A handler refuses a tool call after the tool has run.',
    fix: 'Move the handler to PreToolUse.',
  },
  'stop-never-yields': {
    severity: 'warning',
    summary: 'A Stop handler blocks again when it has just blocked, which keeps the model going.',
    fix: 'Exit 0 when "stop_hook_active" is true.',
  },
  'guard-fails-open': {
    severity: 'warning',
    summary: "A mod's guard can throw and has no `.catch`, so a failure lets the event through.",
    fix: 'Chain a `.catch` that refuses to its `on(…)`.',
  },
  'denial-after-next': {
    severity: 'warning',
    summary: 'A mod refuses after it has called `next`, when the act has already happened.',
    fix: 'Decide before calling `next`.',
  },
  'event-frozen': {
    severity: 'error',
    summary: 'A mod writes to `e`, which is frozen, so the hook throws.',
    fix: 'Pass a changed copy: `next({ ...e, field })`.',
  },
  'method-unknown': {
    severity: 'error',
    summary: 'A mod calls a method that `$` does not have.',
    fix: 'Correct the name.',
  },
  'noun-unknown': {
    severity: 'warning',
    summary: 'A mod hooks or calls a noun that is not built in, and names no plugin that adds it.',
    fix: 'Correct the name, or list the plugin that adds it in the manifest\'s "dependencies".',
  },
  'global-absent': {
    severity: 'error',
    summary: 'A mod uses a global that its sandbox does not have.',
    fix: 'Use the matching call on `$`.',
  },
  'promise-not-awaited': {
    severity: 'error',
    summary: 'A mod uses a promise as if it were its value.',
    fix: 'Put `await` before the call.',
  },
  'pattern-keeps-state': {
    severity: 'warning',
    summary: 'A shared regular expression has the g flag, so `test` misses every other match.',
    fix: 'Remove the g flag.',
  },
} as const satisfies ProblemKinds
