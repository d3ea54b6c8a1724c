import type { ProblemKinds } from './kind.ts'

export const CONFIG_PROBLEMS = {
  'file-missing': {
    severity: 'error',
    summary: 'A file or folder that the configuration names does not exist.',
    fix: 'Correct the path, or create the file.',
  },
  'file-unreadable': {
    severity: 'error',
    summary: 'A configuration file cannot be read, so nothing in it counts.',
    fix: 'Make it a regular file that this user can read.',
  },
  'file-encoding': {
    severity: 'warning',
    summary: 'A configuration file was saved in a legacy code page, so its accented characters are misread.',
    fix: 'Save the file as UTF-8.',
  },
  'file-over-limit': {
    severity: 'error',
    summary: 'A configuration file is too large or too deeply nested to be read.',
    fix: 'Move long scripts and data into files of their own.',
  },
  'file-syntax': {
    severity: 'error',
    summary: 'A configuration file is not valid JSON or YAML, so nothing in it counts.',
    fix: 'Correct the syntax at that line.',
  },
  'duplicate-key': {
    severity: 'warning',
    summary: 'An object has the same key twice. Only the last one counts, which can drop a guard.',
    fix: 'Merge the two entries into one.',
  },
  'unknown-field': {
    severity: 'warning',
    summary: 'A field is not one that is read in this place, so it has no effect.',
    fix: 'Remove the field.',
  },
  'unknown-hook-event': {
    severity: 'warning',
    summary: 'Handlers are listed under a name that is not a classic event, so they never run.',
    fix: 'Use the name of a classic event, such as "PreToolUse".',
  },
  'misplaced-hooks': {
    severity: 'error',
    summary: 'Handlers are at the wrong level of their file, so they never run.',
    fix: 'Put the events inside a top-level "hooks" object.',
  },
  'invalid-handler': {
    severity: 'error',
    summary:
      'A handler or its group is malformed and does not run. Under PreToolUse or PermissionRequest, no allow from the same file counts either.',
    fix: 'Correct the entry, or remove it.',
  },
  'handler-type-unsupported': {
    severity: 'warning',
    summary: 'The event does not take this type of handler, so the handler never runs.',
    fix: 'Use a "command" handler, which every event takes.',
  },
  'handler-replaced': {
    severity: 'note',
    summary: "A marketplace entry has hooks of its own, which take the place of the plugin's.",
    fix: 'Keep the hooks in one place: the plugin or its marketplace entry.',
  },
  'nothing-declared': {
    severity: 'warning',
    summary: 'A command or a whole file is empty, as a failed save leaves it, so it guards nothing.',
    fix: 'Fill it in, or remove it.',
  },
  'invalid-manifest': {
    severity: 'error',
    summary: "A plugin's manifest or hooks file is malformed, so the plugin cannot load in full.",
    fix: 'Correct the field.',
  },
  'plugin-empty': {
    severity: 'warning',
    summary: 'A folder named as a plugin has no manifest, hooks or MCP servers.',
    fix: 'Name the folder that holds .claude-plugin/plugin.json or hooks/hooks.json.',
  },
  'plugin-name-reserved': {
    severity: 'error',
    summary: 'A mod has a name that the engine uses for itself, so it does not load.',
    fix: 'Give the plugin another "name" in .claude-plugin/plugin.json.',
  },
  'plugin-name-taken': {
    severity: 'warning',
    summary: 'Two plugins have the same name, so one is left out.',
    fix: 'Rename or disable one of them.',
  },
  'plugin-not-installed': {
    severity: 'error',
    summary: 'Settings enable a plugin that was not found, so its hooks do not run.',
    fix: 'Install the plugin, or remove it from "enabledPlugins".',
  },
  'invalid-option': {
    severity: 'error',
    summary: 'A plugin option is missing, out of range or of the wrong type, so its mod does not load.',
    fix: 'Give a value that fits the "userConfig" of the manifest, in "options" or in the "pluginConfigs" setting.',
  },
  'option-ignored': {
    severity: 'warning',
    summary: "A plugin option's value is not one of its choices, so the default applies.",
    fix: 'Use one of the choices.',
  },
  'invalid-mcp-server': {
    severity: 'warning',
    summary: 'An MCP server is malformed or of a kind that is not supported, so hooks cannot call it.',
    fix: 'Correct the entry, or remove it.',
  },
  'mcp-variable-unset': {
    severity: 'note',
    summary: "A placeholder in an MCP server's definition has no value.",
    fix: 'Set the variable, or give a default as in ${NAME:-value}.',
  },
  'invalid-setting': {
    severity: 'error',
    summary: 'A setting has the wrong type, so it cannot take effect.',
    fix: 'Correct the value.',
  },
  'setting-ignored': {
    severity: 'warning',
    summary: 'A setting has no effect in the file where it is written.',
    fix: 'Remove the setting.',
  },
  'project-untrusted': {
    severity: 'note',
    summary:
      'The project has configuration of its own, which is not read because the project is not trusted.',
    fix: 'If you have read it and want it to run, set "trustProject".',
  },
  'mod-switched-off': {
    severity: 'note',
    summary: "A setting keeps a plugin's mod from loading.",
    fix: 'Change that setting if the mod should run.',
  },
  'guard-unseated': {
    severity: 'note',
    summary: "Managed settings let users' mods hear classic events and lift other hooks' denials.",
    fix: 'Add "sec-default@builtin" to "prependPlugins" unless you mean that.',
  },
} as const satisfies ProblemKinds
