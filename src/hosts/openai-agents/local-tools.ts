// The SDK's shell and patch tools, as Bash, Write and Edit.
import type { ApplyPatchOperation, ApplyPatchResult, Editor, Shell, ShellOutputResult } from '@openai/agents'
import { type Fields, isFields, messageOf } from '../../events/data.ts'
import { textOf } from '../../session/text.ts'
import type { RunTool } from '../../session/types.ts'
import type { ToolTable } from '../tools/mapping.ts'
import { patchCalls } from '../tools/patch.ts'
import type { WrappedOutcome } from '../tools/wrap.ts'

/** Runs one call through the hooks. */
export type Pass = (tool: string, input: Fields, run: RunTool) => Promise<WrappedOutcome>

const ACTIONS = { create_file: 'Add', update_file: 'Update', delete_file: 'Delete' }

// No function tool can have these names.
const SHELL = 'the shell tool'
const PATCH = 'the patch tool'

export const LOCAL_TOOLS: ToolTable = {
  [SHELL]: { tool: 'Bash', arguments: { timeoutMs: 'timeout' }, lacks: ['run_in_background'] },
  [PATCH]: {
    tools: ['Write', 'Edit'],
    split: operation => patchCalls(toPatch(operation as ApplyPatchOperation)),
  },
}

/** Each command is a call of its own. Those after one that the hooks hold back may depend on it, and do not run. */
export function hookShell(shell: Shell, pass: Pass): Shell {
  return {
    async run({ commands, timeoutMs, maxOutputLength }) {
      const output: ShellOutputResult[] = []
      for (const command of commands) {
        const outcome = await pass(SHELL, { command, ...(timeoutMs && { timeoutMs }) }, async input => {
          const action = {
            commands: [String(input.command)],
            timeoutMs: input.timeoutMs as number,
            maxOutputLength,
          }
          return (await shell.run(action)).output[0]
        })
        output.push(toShellOutput(outcome))
        if (outcome.kind !== 'result') break
      }
      return { output, maxOutputLength }
    },
  }
}

export function hookEditor(editor: Editor, pass: Pass): Editor {
  async function apply(
    operation: ApplyPatchOperation,
    run: () => ReturnType<Editor['createFile']>,
  ): Promise<ApplyPatchResult> {
    const { kind, value, context } = await pass(PATCH, operation, async () => {
      const { status, output = '' } = (await run()) ?? {}
      if (status === 'failed') throw new Error(output)
      return output
    })
    const output = [messageOf(value), ...context].filter(Boolean).join('\n\n')
    return { status: kind === 'result' ? 'completed' : 'failed', output }
  }
  return {
    createFile: (operation, context) => apply(operation, () => editor.createFile(operation, context)),
    updateFile: (operation, context) => apply(operation, () => editor.updateFile(operation, context)),
    deleteFile: (operation, context) => apply(operation, () => editor.deleteFile(operation, context)),
  }
}

function toShellOutput({ kind, value, context }: WrappedOutcome): ShellOutputResult {
  const exit = { type: 'exit', exitCode: kind === 'result' ? 0 : 1 } as const
  if (kind !== 'result')
    return { stdout: '', stderr: [messageOf(value), ...context].join('\n\n'), outcome: exit }
  const {
    stdout,
    stderr = '',
    outcome = exit,
  } = isFields(value) && 'stdout' in value ? value : { stdout: textOf(value) }
  return {
    stdout: [stdout, ...context].join('\n\n'),
    stderr: String(stderr),
    outcome: outcome as ShellOutputResult['outcome'],
  }
}

function toPatch(operation: ApplyPatchOperation): string {
  // A line break would let the rest of a path pass for the start of the diff.
  const paths = [operation.path, ('moveTo' in operation && operation.moveTo) || '']
  if (paths.some(path => path !== path.trim() || /[\r\n]/.test(path)))
    throw new Error('A path has a line break, or space at one end.')
  const [path, moveTo] = paths
  const diff = 'diff' in operation ? operation.diff.trimEnd().replace(/\n\*\*\* End Patch$/, '') : ''
  const lines = [`*** ${ACTIONS[operation.type]} File: ${path}`, moveTo && `*** Move to: ${moveTo}`, diff]
  return ['*** Begin Patch', ...lines.filter(Boolean), '*** End Patch'].join('\n')
}
