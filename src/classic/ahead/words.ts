import { parse, type Word, type WordPart } from 'unbash'
import type { Environment } from '../../config/types.ts'

/** The shell or a hold gives these other values than the handler's environment does. */
const UNRELIABLE =
  /^(?:NODE_OPTIONS|PYTHONPATH|PWD|OLDPWD|IFS|PPID|RANDOM|SECONDS|LINENO|SHLVL|OPTIND|PS\d|_)$/
/** Outside quotes, such a value would vanish, split or be matched against files. */
const NOT_ONE_WORD = /^$|[\s*?[\\]/

/**
 * The words of a command line that is one simple command, if they follow from `env` alone. The shell can then
 * read it at any time with the same result and no other effect. A leading `~` stays as it is.
 */
export function wordsOf(source: string, env: Environment): string[] | undefined {
  const { commands, errors } = parse(source)
  const [statement, ...others] = commands
  if (!statement || others.length > 0 || errors?.length || statement.background) return undefined
  const { command } = statement
  if (command.type !== 'Command' || !command.name || command.prefix.length > 0) return undefined
  const words = [command.name, ...command.suffix].map(word =>
    word.type === 'Word' ? expandWord(word, env) : undefined,
  )
  return words.every(word => word !== undefined) ? words : undefined
}

function expandWord({ parts, value }: Word, env: Environment): string | undefined {
  return parts ? expandParts(parts, env, false) : value
}

function expandParts(parts: readonly WordPart[], env: Environment, isQuoted: boolean): string | undefined {
  const pieces = parts.map(part => expandPart(part, env, isQuoted))
  return pieces.includes(undefined) ? undefined : pieces.join('')
}

function expandPart(part: WordPart, env: Environment, isQuoted: boolean): string | undefined {
  if (part.type === 'Literal' || part.type === 'SingleQuoted') return part.value
  if (part.type === 'DoubleQuoted') return expandParts(part.parts, env, true)
  const name = /^\$\{?([A-Za-z_]\w*)\}?$/.exec(part.text)?.[1]
  const value = name && Object.hasOwn(env, name) && !UNRELIABLE.test(name) ? env[name] : undefined
  return isQuoted || !NOT_ONE_WORD.test(value ?? '') ? value : undefined
}
