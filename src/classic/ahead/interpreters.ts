import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Environment } from '../../config/types.ts'

/** What must be known of an interpreter to start it ahead. */
export interface Interpreter {
  /** Matches the name of its real file. */
  readonly name: RegExp
  /** Arguments that run nothing. */
  readonly idle: readonly string[]
  /** The file that holds it. */
  readonly hold: string
  /** False if these may make it act before the hold, or pass the hold by. */
  canHold(args: readonly string[], env: Environment): boolean
  /** The variable that loads the hold, which puts it back as it was. */
  holding(env: Environment): Environment
  /** The files that it reads before the hold, or would read if they existed. */
  readsEarly(program: string, cwd: string, env: Environment): string[]
}

const holdFile = (name: string): string => fileURLToPath(new URL(`holds/${name}`, import.meta.url))

const NODE_FLAG =
  /^--(?:no-warnings|no-deprecation|enable-source-maps|experimental-strip-types|(?:disable-warning|input-type|max[-_]old[-_]space[-_]size)=\w+)$/
const NODE_VARIABLE = /^NODE_(?:ENV|PATH|OPTIONS|NO_WARNINGS|EXTRA_CA_CERTS|VERSION|AUTH_TOKEN)$/

const NODE: Interpreter = {
  name: /^node(?:js)?$/,
  idle: ['-e', '0'],
  hold: holdFile('node.cjs'),
  canHold(args, env) {
    const [first, ...rest] = withoutLeading(NODE_FLAG, args)
    // Node goes on reading its own options after the code of `-e`.
    const isEval = /^(?:-e|--eval)$/.test(first ?? '') && isOperand(rest[0]) && !rest[1]?.startsWith('-')
    return (
      (isEval || (isOperand(first) && first !== 'inspect')) &&
      // Some versions act on this one wherever it stands.
      !args.some(arg => arg.startsWith('--env-file')) &&
      withoutLeading(NODE_FLAG, env.NODE_OPTIONS?.match(/[^ ]+/g) ?? []).length === 0 &&
      onlyKnown(env, 'NODE_', NODE_VARIABLE)
    )
  },
  holding({ NODE_OPTIONS }) {
    const preload = `--require "${this.hold.replace(/["\\]/g, '\\$&')}"`
    return { NODE_OPTIONS: NODE_OPTIONS === undefined ? preload : `${NODE_OPTIONS} ${preload}` }
  },
  // To resolve a preload, Node reads the working folder's package.json, and never reads it again.
  readsEarly: (_program, cwd, env) => [
    ...lineage(cwd).map(folder => join(folder, 'package.json')),
    ...(env.NODE_EXTRA_CA_CERTS ? [env.NODE_EXTRA_CA_CERTS] : []),
  ],
}

const PYTHON_FLAG = /^-[uBsP]+$/
const PYTHON_VARIABLE =
  /^PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE|NOUSERSITE|SAFEPATH|HASHSEED|IOENCODING|UTF8|STARTUP|_VERSION|_SHA256)$/

const PYTHON: Interpreter = {
  name: /^python3(?:\.\d+)?$/,
  idle: ['-c', 'pass'],
  hold: holdFile('encodings.py'),
  canHold(args, env) {
    const [first, second] = withoutLeading(PYTHON_FLAG, args)
    return (
      isOperand(first === '-c' || first === '-m' ? second : first) &&
      onlyKnown(env, 'PYTHON', PYTHON_VARIABLE)
    )
  },
  holding() {
    return { PYTHONPATH: dirname(this.hold) }
  },
  readsEarly: program => ['.', '..'].map(up => join(dirname(program), up, 'pyvenv.cfg')),
}

export const INTERPRETERS: readonly Interpreter[] = [NODE, PYTHON]

function withoutLeading(flag: RegExp, args: readonly string[]): readonly string[] {
  const first = args.findIndex(arg => !flag.test(arg))
  return first < 0 ? [] : args.slice(first)
}

function isOperand(arg: string | undefined): boolean {
  return Boolean(arg) && !arg?.startsWith('-')
}

function onlyKnown(env: Environment, prefix: string, known: RegExp): boolean {
  return Object.keys(env).every(
    name => !name.startsWith(prefix) || env[name] === undefined || known.test(name),
  )
}

function lineage(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...lineage(dirname(folder))]
}
