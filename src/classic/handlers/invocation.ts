import type { CommandHandler, Environment } from '../../config/types.ts'
import { type Invocation, inShell } from '../../system/process/platform.ts'
import { quoted } from '../finding.ts'
import { type Failure, failure } from './reply.ts'

const PLACEHOLDER =
  /\$\{(?:(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|CLAUDE_PLUGIN_DATA)|user_config\.([^}]+))\}/g

/** The program and arguments that a command handler stands for, or why it must not start. */
export function invocationOf(handler: CommandHandler, env: Environment): Invocation | Failure {
  const { command, args, shell, source } = handler
  const options = source.plugin?.storedOptions ?? {}

  function lookUp(variable: string | undefined, option = ''): string | undefined {
    if (variable) return env[variable]
    return Object.hasOwn(options, option) ? String(options[option]) : undefined
  }

  for (const [written, variable, option] of [command, ...(args ?? [])].flatMap(text => [
    ...text.matchAll(PLACEHOLDER),
  ])) {
    if (option && !args) {
      const why = `${quoted(written)} is refused in shell form, where its value would be run as code`
      return failure('did-not-start', 'option-in-shell-form', why)
    }
    if (lookUp(variable, option) !== undefined) continue
    return option
      ? failure('did-not-start', 'option-unset', `${quoted(written)} has no stored value`)
      : failure(
          'did-not-start',
          'placeholder-outside-plugin',
          `${quoted(written)} means nothing outside a plugin`,
        )
  }

  // In shell form the shell expands the placeholders from the environment, so a path is never read as code.
  if (!args) return inShell(command, shell, env)
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (_, variable, option) => lookUp(variable, option) ?? '')
  return { program: fill(command), args: args.map(fill) }
}
