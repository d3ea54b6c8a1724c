import type { Environment } from '../config/types.ts'
import type { Fields } from '../events/data.ts'
import { isManaged, type Origin } from '../events/origin.ts'
import type { Answers } from './answers.ts'
import type { SessionFacts } from './facts.ts'

/** What Linux passes to a program. */
const MAX_VARIABLE_BYTES = 128 * 1024

/** The session's variables, with the `env` setting over them and what mods have set over that. */
export class Variables {
  readonly #facts: SessionFacts
  readonly #starting: Environment
  readonly #setByAny: Record<string, string | undefined> = Object.create(null)
  readonly #setByOrganization: Record<string, string | undefined> = Object.create(null)

  constructor(facts: SessionFacts) {
    this.#facts = facts
    this.#starting = { ...facts.env }
  }

  /** Under managed settings, a user's PATH must not choose the programs that the organization's mods run. */
  seenBy({ tier }: Origin): Environment {
    const { env, envSetting, managedEnvSetting, layers } = this.#facts
    const isSealed = isManaged(tier) && layers.some(({ kind }) => kind === 'managed')
    const sets = isSealed
      ? [this.#starting, managedEnvSetting, this.#setByOrganization]
      : [env, envSetting, this.#setByAny]
    return Object.assign(Object.create(null), ...sets)
  }

  set(name: string, value: string | undefined, { tier }: Origin): void {
    this.#setByAny[name] = value
    if (isManaged(tier)) this.#setByOrganization[name] = value
    if (value === undefined) delete this.#facts.env[name]
    else this.#facts.env[name] = value
  }
}

export function envAnswers(variables: Variables): Answers {
  return {
    'env.get': ({ name }, { origin }) => variables.seenBy(origin)[name],

    'env.set'({ name, value }, { origin }): Fields {
      // One bad variable would keep every later program from starting, classic guards included.
      if (!/^[^=\0]+$/.test(name) || value?.includes('\0')) {
        return { deny: 'A variable needs a name without "=", and can hold no NUL character.' }
      }
      if (Buffer.byteLength(`${name}=${value}`) >= MAX_VARIABLE_BYTES) {
        return { deny: 'A variable must be smaller than 128 KiB.' }
      }
      variables.set(name, value, origin)
      return {}
    },
  }
}
