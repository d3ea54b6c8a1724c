import { accessSync, closeSync, constants, openSync, readSync, realpathSync, statSync } from 'node:fs'
import { basename, delimiter, resolve } from 'node:path'
import type { Launch } from '../../system/process/child.ts'
import { INTERPRETERS, type Interpreter } from './interpreters.ts'
import { stampOf } from './stamp.ts'
import { wordsOf } from './words.ts'

/** These run code, or change how a command is read, before any interpreter starts. */
const MEDDLING = /^(?:LD_PRELOAD|LD_AUDIT|LD_DEBUG|OPENSSL_CONF|SHELLOPTS|BASHOPTS|BASH_FUNC_.*)$/
const ELF = '\x7fELF'

/** How to start a launch ahead. */
export interface Plan {
  readonly interpreter: Interpreter
  /** The file that the command's first word stands for. */
  readonly program: string
  /** False once an interpreter started by this plan may differ from one started now for `launch`. */
  fits(launch: Launch): boolean
}

/** Undefined unless `launch` is beyond doubt a plain start of an interpreter. Throws if a file cannot be read. */
export function planFor(launch: Launch): Plan | undefined {
  const { env, cwd } = launch
  const [name, ...args] = commandOf(launch) ?? []
  if (!name || name.startsWith('~') || Object.keys(env).some(each => MEDDLING.test(each))) return undefined

  const places = name.includes('/') ? [''] : (env.PATH?.split(delimiter) ?? [])
  const candidates = places.map(place => resolve(cwd, place, name))
  // `resolve` drops a `..` with the folder before it, where the system would follow a link.
  if ([name, ...places].some(path => path.split('/').includes('..'))) return undefined
  const program = candidates.find(isExecutable)
  if (!program) return undefined
  const interpreter = interpreterAt(program)
  if (!interpreter?.canHold(args, env)) return undefined

  const files = [
    ...candidates.slice(0, candidates.indexOf(program) + 1),
    ...interpreter.readsEarly(program, realpathSync.native(cwd), env),
    '/etc/localtime',
  ]
  const stamp = stampOf(launch, files)
  return stamp ? { interpreter, program, fits: later => stampOf(later, files) === stamp } : undefined
}

function commandOf({ program, args, env }: Launch): readonly string[] | undefined {
  const [flag, source = '', ...rest] = args
  return program === '/bin/sh' && flag === '-c' && rest.length === 0
    ? wordsOf(source, env)
    : [program, ...args]
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return statSync(file).isFile()
  } catch {
    return false
  }
}

/** A version manager's shim is no interpreter: it runs code of its own, and chooses by files that we do not know. */
function interpreterAt(program: string): Interpreter | undefined {
  const real = realpathSync.native(program)
  const interpreter = INTERPRETERS.find(({ name }) => name.test(basename(real)))
  return interpreter && isBinary(real) ? interpreter : undefined
}

function isBinary(file: string): boolean {
  const start = Buffer.alloc(ELF.length)
  const descriptor = openSync(file, 'r')
  try {
    readSync(descriptor, start)
    return start.toString('latin1') === ELF
  } finally {
    closeSync(descriptor)
  }
}
