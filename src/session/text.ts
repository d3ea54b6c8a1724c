import { inspect } from 'node:util'
import { isFields, jsonOf } from '../events/data.ts'

/** A tool's result as a model would read it. It knows the shapes of a shell's output and of MCP's. */
export function textOf(result: unknown): string {
  if (result === undefined) return ''
  if (typeof result === 'string') return result
  if (isFields(result) && typeof result.stdout === 'string') {
    return [result.stdout, result.stderr].filter(Boolean).join('\n')
  }
  const blocks = isFields(result) ? result.content : result
  if (Array.isArray(blocks) && blocks.length > 0 && blocks.every(isTextBlock)) {
    return blocks.map(({ text }) => text).join('\n')
  }
  return jsonOf(result) ?? inspect(result)
}

function isTextBlock(block: unknown): block is { text: string } {
  return isFields(block) && block.type === 'text' && typeof block.text === 'string'
}

/** The strings in a result's list field. */
export function stringsIn(list: unknown): readonly string[] {
  return Array.isArray(list) ? list.filter(item => typeof item === 'string') : []
}
