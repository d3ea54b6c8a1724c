import type { Environment } from '../config/types.ts'
import type { Fields } from '../events/data.ts'
import type { Answers } from './answers.ts'
import type { SessionFacts } from './facts.ts'

/** What Linux passes to a program. */
const MAX_VARIABLE_BYTES = 128 * 1024

/** The session's variables, with the `env` setting over them and what mods have set over that. */
export class Variables {
  readonly #facts: SessionFacts
  readonly #set = new Map<string, string | undefined>()

  constructor(facts: SessionFacts) {
    this.#facts = facts
  }

  all(): Environment {
    const { env, envSetting } = this.#facts
    return Object.assign(Object.create(null), env, envSetting, Object.fromEntries(this.#set))
  }

  set(name: string, value: string | undefined): void {
    this.#set.set(name, value)
    if (value === undefined) delete this.#facts.env[name]
    else this.#facts.env[name] = value
  }
}

export function envAnswers(variables: Variables): Answers {
  return {
    'env.get': ({ name }) => variables.all()[name],

    'env.set'({ name, value }): Fields {
      // One bad variable would keep every later program from starting, classic guards included.
      if (!/^[^=\0]+$/.test(name) || value?.includes('\0')) {
        return { deny: 'A variable needs a name without "=", and can hold no NUL character.' }
      }
      if (Buffer.byteLength(`${name}=${value}`) >= MAX_VARIABLE_BYTES) {
        return { deny: 'A variable must be smaller than 128 KiB.' }
      }
      variables.set(name, value)
      return {}
    },
  }
}
