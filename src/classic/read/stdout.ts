import { type Fields, isFields, messageOf } from '../../events/data.ts'
import { type Finding, withDetail } from '../finding.ts'
import { UNIVERSAL_FIELDS } from './output.ts'

export type Stdout =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'json'; readonly fields: Fields }
  | { readonly kind: 'invalid'; readonly finding: Finding }

/** Trimmed stdout is JSON only if it starts with `{` and ends with `}`. */
export function readStdout(stdout: string): Stdout {
  const text = stdout.trim()
  if (!text.startsWith('{') || !text.endsWith('}')) return { kind: 'text', text }
  try {
    return { kind: 'json', fields: JSON.parse(text) }
  } catch (error) {
    const lines = text.split('\n').filter(line => line.trim())
    // A script that logs in JSON lines has not tried to answer.
    if (lines.every(line => isLog(parseObject(line)))) return { kind: 'text', text }
    const why = lines.every(parseObject)
      ? 'it printed several JSON objects, so none was read'
      : withDetail('its output is not valid JSON, so it was not read', messageOf(error))
    return { kind: 'invalid', finding: { code: 'output-invalid-json', why } }
  }
}

/** The object that `text` holds, from its first brace to its last. */
export function embeddedObject(text: string, from = text.indexOf('{')): Fields | undefined {
  return from === -1 ? undefined : parseObject(text.slice(from, text.lastIndexOf('}') + 1))
}

export function parseObject(text: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return isFields(value) ? value : undefined
  } catch {
    return undefined
  }
}

export function setsOutputField(fields: Fields): boolean {
  return Object.keys(fields).some(key => Object.hasOwn(UNIVERSAL_FIELDS, key) || key === 'permissionDecision')
}

function isLog(fields: Fields | undefined): boolean {
  return fields !== undefined && !setsOutputField(fields)
}
