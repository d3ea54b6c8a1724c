import type { Fields } from '../events/data.ts'
import type { OptionField, OptionValue, PluginOptions, UserConfig } from './types.ts'

export interface OptionFault {
  readonly key: string
  readonly message: string
}

export interface ResolvedOptions {
  /** What `register` receives. A field with neither a value nor a default reads as empty text. */
  readonly options: PluginOptions
  /** The given values that count. */
  readonly storedOptions: PluginOptions
  /** Any of these keeps the plugin's mod from loading. */
  readonly errors: readonly OptionFault[]
  /** Values that gave way to a default. */
  readonly warnings: readonly OptionFault[]
}

/** Checks given values against a manifest's `userConfig`. Undeclared keys pass through. */
export function resolveOptions(userConfig: UserConfig, given: Fields = {}): ResolvedOptions {
  const fields = new Map(Object.entries(userConfig))
  const stored = new Map<string, OptionValue>()
  const errors: OptionFault[] = []
  const warnings: OptionFault[] = []
  const fault = (key: string, what: string): OptionFault => ({ key, message: `The option "${key}" ${what}.` })

  for (const [key, value] of Object.entries(given)) {
    if (value === undefined) continue
    const field = fields.get(key)
    if (!isOptionValue(value) || (field && !fits(value, field))) {
      errors.push(fault(key, `must be ${expectation(field)}`))
    } else if (typeof value === 'string' && field?.options && !field.options.includes(value)) {
      warnings.push(fault(key, `is not one of ${field.options.join(', ')}, so its default applies`))
    } else {
      stored.set(key, value)
    }
  }

  const options = new Map(stored)
  for (const [key, field] of fields) {
    const value = stored.get(key) ?? field.default ?? ''
    options.set(key, value)
    const isUnset = value === '' && !errors.some(error => error.key === key)
    if (field.required && isUnset) errors.push(fault(key, 'is required and has no value'))
  }
  return { options: Object.fromEntries(options), storedOptions: Object.fromEntries(stored), errors, warnings }
}

export function isOptionValue(value: unknown): value is OptionValue {
  if (Array.isArray(value)) return value.every(item => typeof item === 'string')
  return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)
}

function fits(value: OptionValue, { type, multiple, min = -Infinity, max = Infinity }: OptionField): boolean {
  if (type === 'number') return typeof value === 'number' && value >= min && value <= max
  if (type === 'boolean') return typeof value === 'boolean'
  return typeof value === 'string' || (multiple === true && Array.isArray(value))
}

function expectation(field: OptionField | undefined): string {
  if (!field) return 'text, a number, true, false or a list of texts'
  if (field.type === 'boolean') return 'true or false'
  if (field.type !== 'number') return field.multiple ? 'text or a list of texts' : 'text'
  const least = field.min === undefined ? '' : `, at least ${field.min}`
  const most = field.max === undefined ? '' : `, at most ${field.max}`
  return `a number${least}${most}`
}
