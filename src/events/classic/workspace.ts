import * as v from 'valibot'
import { classicRow, maybeText, NO_MODEL, text } from './row.ts'

export const WORKSPACE_EVENTS = {
  InstructionsLoaded: classicRow(
    {
      file_path: text,
      memory_type: text,
      load_reason: text,
      globs: v.optional(v.array(text)),
      trigger_file_path: maybeText,
      parent_file_path: maybeText,
    },
    {
      summary: 'An instruction file has been loaded.',
      matcher: {
        field: 'load_reason',
        values: ['session_start', 'nested_traversal', 'path_glob_match', 'include', 'compact'],
      },
      outputs: [],
      types: NO_MODEL,
      servedBy: 'host',
      example: cwd => ({
        file_path: `${cwd}/CLAUDE.md`,
        memory_type: 'Project',
        load_reason: 'session_start',
      }),
    },
  ),
  ConfigChange: classicRow(
    { source: text, file_path: maybeText },
    {
      summary: 'A settings file has changed.',
      matcher: {
        field: 'source',
        values: ['user_settings', 'project_settings', 'local_settings', 'policy_settings', 'skills'],
      },
      block: 'The change is not applied, unless it is to managed settings.',
      outputs: [],
      types: NO_MODEL,
      example: cwd => ({ source: 'project_settings', file_path: `${cwd}/.claude/settings.json` }),
    },
  ),
  CwdChanged: classicRow(
    { old_cwd: text, new_cwd: text },
    {
      summary: 'The working directory has changed.',
      outputs: ['watchPaths'],
      types: NO_MODEL,
      hasEnvFile: true,
      example: cwd => ({ old_cwd: cwd, new_cwd: cwd }),
    },
  ),
  DirectoryAdded: classicRow(
    { directory: text, source: text },
    {
      summary: 'A folder has been added to the session.',
      matcher: { field: 'source', values: ['slash_command', 'register_repo_root'] },
      outputs: [],
      types: NO_MODEL,
      servedBy: 'host',
      example: cwd => ({ directory: cwd, source: 'slash_command' }),
    },
  ),
  FileChanged: classicRow(
    { file_path: text, event: v.picklist(['change', 'add', 'unlink']) },
    {
      summary: 'A watched file has changed.',
      matcher: { field: 'file_path', as: 'base name', isStrict: true },
      outputs: ['watchPaths'],
      types: NO_MODEL,
      hasEnvFile: true,
      example: cwd => ({ file_path: `${cwd}/.envrc`, event: 'change' }),
    },
  ),
  WorktreeCreate: classicRow(
    { name: text },
    {
      summary: 'A worktree is wanted, and a hook makes it in place of git.',
      block: 'No worktree is made. That happens whenever no handler gives a path.',
      failuresBlock: 'always',
      outputs: ['worktreePath'],
      text: 'path',
      types: NO_MODEL,
      example: () => ({ name: 'feature' }),
    },
  ),
  WorktreeRemove: classicRow(
    { worktree_path: text },
    {
      summary: 'A worktree that a hook made is no longer wanted.',
      block: 'The removal counts as failed, if the folder is still there.',
      failuresBlock: 'always',
      outputs: [],
      types: NO_MODEL,
      servedBy: 'host',
      example: cwd => ({ worktree_path: `${cwd}/.claude/worktrees/feature` }),
    },
  ),
}
