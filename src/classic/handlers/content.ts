import type { ContentBlock } from '../../events/model.ts'

/** The text blocks of a model's reply or an MCP result. */
export function textOf(content: readonly ContentBlock[]): string {
  return content.flatMap(block => (block.type === 'text' ? [String(block.text)] : [])).join('\n')
}
