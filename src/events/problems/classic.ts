import type { ProblemKinds } from './kind.ts'

export const CLASSIC_PROBLEMS = {
  'matcher-invalid': {
    severity: 'warning',
    summary: 'A matcher is not a valid regular expression, so its handlers never run.',
    fix: 'Correct the expression, or list exact names, as in "Edit|Write".',
  },
  'matcher-wrong-case': {
    severity: 'warning',
    summary: 'A matcher differs from the name only in case, so its handlers did not run.',
    fix: 'Write the name in its exact case.',
  },
  'matcher-space-separated': {
    severity: 'warning',
    summary: 'A matcher separates names with spaces, so its handlers did not run.',
    fix: 'Separate the names with "|".',
  },
  'matcher-server-prefix': {
    severity: 'warning',
    summary: 'A matcher names an MCP server but no tool, so its handlers did not run.',
    fix: 'End the matcher with "__.*".',
  },
  'matcher-is-rule': {
    severity: 'warning',
    summary: 'A matcher is written as a permission rule, so its handlers did not run.',
    fix: 'Put the tool\'s name in "matcher" and the rule in the handler\'s "if".',
  },
  'matcher-ignored': {
    severity: 'warning',
    summary: 'The event has nothing for a matcher to test, so the handlers run every time.',
    fix: 'Remove the matcher, and test the input in the handler.',
  },
  'pattern-too-slow': {
    severity: 'warning',
    summary:
      'A matcher or a path rule backtracks too long to be tested. The handler runs, but its allow does not count.',
    fix: 'Remove nested or repeated wildcards from the pattern.',
  },
  'rule-invalid': {
    severity: 'warning',
    summary: 'An `if` rule cannot select the tool that it seems meant for, so the handler did not run.',
    fix: 'Write one rule, such as "Bash(git *)", and give each further rule a handler of its own.',
  },
  'rule-never-tested': {
    severity: 'warning',
    summary: 'A handler has an `if` rule at an event with no tool, so it never runs.',
    fix: 'Remove "if".',
  },
  'rule-untestable': {
    severity: 'note',
    summary:
      'An `if` rule could not be tested, most often because the call lacks the argument that it reads. The handler runs, but its allow does not count.',
    fix: "Give the tool's arguments the names that they have in Claude Code.",
  },
  'once-ignored': {
    severity: 'warning',
    summary: "`once` is set outside a skill's frontmatter, so the handler runs every time.",
    fix: 'Remove "once", and have the script remember that it has run.',
  },
  'placeholder-outside-plugin': {
    severity: 'error',
    summary: "A command outside a plugin names a plugin's folder, so it does not start.",
    fix: 'Use ${CLAUDE_PROJECT_DIR}, or move the hook into a plugin.',
  },
  'option-in-shell-form': {
    severity: 'error',
    summary: 'A shell command names a plugin option, so it does not start.',
    fix: 'Read $CLAUDE_PLUGIN_OPTION_<KEY> in the script, or pass the option in "args".',
  },
  'option-unset': {
    severity: 'error',
    summary:
      'A command names a plugin option that has no stored value, so it does not start. A default in the manifest does not count.',
    fix: 'Give the option a value, in "options" or in the "pluginConfigs" setting.',
  },
  'command-not-found': {
    severity: 'error',
    summary: "A handler's program or script was not found, so it checked nothing.",
    fix: 'Correct the path or install the program. Put double quotes around a path that may hold a space.',
  },
  'inner-command-not-found': {
    severity: 'warning',
    summary:
      "A command inside a handler's script was not found, yet the script succeeded. It may have checked nothing.",
    fix: 'Install the command, and start the script with "set -e" so that it cannot pass by accident.',
  },
  'stream-opened-by-path': {
    severity: 'warning',
    summary:
      'A handler opened /dev/stdin, /dev/stdout or /dev/stderr. Its streams are sockets, as in Claude Code, so on Linux that fails.',
    fix: 'Read stdin with a bare "cat" or from descriptor 0, and write to stderr with ">&2".',
  },
  'command-not-executable': {
    severity: 'error',
    summary: "A handler's program could not be run, so it checked nothing.",
    fix: 'Make the file executable with "chmod +x", or start the command with its interpreter.',
  },
  'handler-did-not-start': {
    severity: 'error',
    summary: "The system refused to start a handler's process.",
    fix: "Check the command's arguments and environment, and the system's limits.",
  },
  'handler-crashed': {
    severity: 'error',
    summary: 'A handler failed or was ended by a signal, so it decided nothing.',
    fix: 'Run the handler by hand and correct the fault.',
  },
  'handler-timed-out': {
    severity: 'error',
    summary: 'A handler ran out of time. It was stopped and its output was dropped.',
    fix: 'Make the handler quicker, or raise its "timeout".',
  },
  'handler-cut-off': {
    severity: 'note',
    summary: 'A background handler was stopped because its session ended.',
    fix: 'Remove "async" if the work must finish.',
  },
  'exit-does-not-block': {
    severity: 'error',
    summary: 'A handler exited with a code other than 0 and 2, so the event went ahead.',
    fix: 'Exit 2 to block. Set "onFailure": "block" if a crash should block too.',
  },
  'exit-ignored': {
    severity: 'warning',
    summary:
      'A handler printed valid JSON and exited with a code other than 0 and 2, so only the JSON counted.',
    fix: 'Exit 0 with the JSON, or exit 2 to block.',
  },
  'block-ignored': {
    severity: 'warning',
    summary: 'A handler tried to block in a way that the event does not act on.',
    fix: 'Move the check to an event that can be blocked, such as PreToolUse or UserPromptSubmit.',
  },
  'blocked-by-missing-file': {
    severity: 'warning',
    summary: 'A handler exited 2 with a message about a missing file, which blocked the event.',
    fix: "Correct the script's path, unless the block was meant.",
  },
  'pipes-held': {
    severity: 'warning',
    summary:
      "A process that a handler started kept the handler's output open. Reading stopped early, and at PreToolUse an allow became a denial.",
    fix: 'Send that process\'s output elsewhere, as in "task >/dev/null 2>&1 &".',
  },
  'background-cannot-decide': {
    severity: 'warning',
    summary: 'A background handler tried to block, decide or rewrite, after the event had gone ahead.',
    fix: 'Remove "async" from a handler that guards something.',
  },
  'output-too-large': {
    severity: 'error',
    summary: "A handler's output passed a limit, so none of it was read.",
    fix: 'Print less, and write the rest to a file.',
  },
  'output-invalid-json': {
    severity: 'error',
    summary: "A handler's output looks like JSON but is not one valid object, so none of it was read.",
    fix: 'Print one JSON object, built by a JSON library so that its strings are escaped.',
  },
  'output-wrong-type': {
    severity: 'error',
    summary: "One field of a handler's JSON has the wrong type, so none of it was read.",
    fix: 'Correct the field, or leave it out. A null counts as a wrong type.',
  },
  'output-wrong-event': {
    severity: 'error',
    summary: "`hookSpecificOutput` does not name the event, so none of the handler's JSON was read.",
    fix: 'Set "hookEventName" to the name of the event.',
  },
  'output-not-json': {
    severity: 'warning',
    summary: "Other text around a handler's JSON made all of it plain text, so the JSON was not read.",
    fix: 'Print only the JSON on stdout, and send the rest to stderr.',
  },
  'output-on-stderr': {
    severity: 'warning',
    summary: 'A handler printed its JSON on stderr, where it is not read.',
    fix: 'Print the JSON on stdout.',
  },
  'output-misplaced': {
    severity: 'warning',
    summary: 'A field that belongs in `hookSpecificOutput` is at the top level, where it is not read.',
    fix: 'Move the field into "hookSpecificOutput".',
  },
  'output-ignored': {
    severity: 'warning',
    summary: "A field of a handler's JSON has no effect at this event.",
    fix: 'Remove the field, or move the handler to an event that reads it.',
  },
  'output-unknown-field': {
    severity: 'note',
    summary: "A handler's JSON has a field that no event reads.",
    fix: 'Correct the name, or remove the field.',
  },
  'output-text-dropped': {
    severity: 'note',
    summary: 'A handler printed plain text at an event that does not read it.',
    fix: 'Print JSON with "systemMessage" for the person, or "additionalContext" for the model.',
  },
  'output-cut': {
    severity: 'warning',
    summary: "A handler's text was too long for the model, which got a part of it and the path of the whole.",
    fix: 'Keep context under 10,000 characters and a reason under 50,000.',
  },
  'allow-not-counted': {
    severity: 'warning',
    summary: "A handler's allow was left out, so the usual permission check applies.",
    fix: 'Correct the other problem that is reported for this handler or its file.',
  },
  'input-fields-dropped': {
    severity: 'warning',
    summary: "`updatedInput` replaces the tool's whole input, and it left out some arguments.",
    fix: 'Copy the other arguments from "tool_input" into "updatedInput".',
  },
  'tool-output-wrong-shape': {
    severity: 'warning',
    summary:
      "`updatedToolOutput` does not have the shape of the tool's output, so the original reached the model.",
    fix: 'Start from "tool_response" and change only its fields.',
  },
  'rewrite-lost': {
    severity: 'warning',
    summary: 'Two handlers gave different values where only one can count.',
    fix: 'Make both changes in one handler, or use mods, whose rewrites build on each other.',
  },
  'worktree-path-missing': {
    severity: 'error',
    summary: 'A WorktreeCreate handler gave no path, so no worktree was made.',
    fix: "Print the worktree's path as the last line of stdout.",
  },
  'http-url-not-allowed': {
    severity: 'error',
    summary: "An `http` handler's URL is not in `allowedHttpHookUrls`, so it was not called.",
    fix: 'Add a pattern for the URL to "allowedHttpHookUrls".',
  },
  'http-variable-not-allowed': {
    severity: 'warning',
    summary: 'A header names an environment variable that is not allowed, so it was sent without the value.',
    fix: 'List the variable in the handler\'s "allowedEnvVars", and in "httpHookAllowedEnvVars" if that is set.',
  },
  'http-failed': {
    severity: 'error',
    summary: "An `http` handler's request got no whole response.",
    fix: 'Check the URL and headers, and that the server is running.',
  },
  'http-bad-status': {
    severity: 'error',
    summary: "An `http` handler's server answered with a status other than 2xx, which decides nothing.",
    fix: 'Answer 200 with a JSON decision, even to deny.',
  },
  'mcp-tool-failed': {
    severity: 'error',
    summary: "An `mcp_tool` handler's tool could not be called, or answered with an error.",
    fix: 'Check the names of the server and the tool. A plugin\'s server is "plugin:<plugin>:<server>".',
  },
  'model-missing': {
    severity: 'error',
    summary: 'A `prompt` or `agent` handler cannot run, because the host has no model.',
    fix: 'Pass "host.model" to createEngine. For the commands, set ANTHROPIC_API_KEY.',
  },
  'model-failed': {
    severity: 'error',
    summary: 'The request of a `prompt` or `agent` handler to the model failed.',
    fix: 'Check the API key and the handler\'s "model".',
  },
  'model-reply-unreadable': {
    severity: 'error',
    summary: 'The model gave no `{ ok, reason }` verdict, so the handler decided nothing.',
    fix: 'Word the prompt as a condition that is met or not, and ask for no other format.',
  },
  'condition-impossible': {
    severity: 'note',
    summary: "The model found a Stop handler's condition impossible to meet, so the turn ended.",
    fix: "Read the model's reason, and reword the condition if it is wrong.",
  },
} as const satisfies ProblemKinds
