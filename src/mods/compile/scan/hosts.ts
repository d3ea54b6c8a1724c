import type { Node } from 'oxc-parser'
import type { NounCall } from './scanner.ts'
import { type Scopes, scopesOf } from './scopes.ts'
import { isWrittenOut, literalText, valueAt } from './syntax.ts'

const LONGEST_URL = 2048

/** What one call shows of the hosts that it reaches. */
export interface Reach {
  readonly host?: string
  /** It may reach a host that the source does not spell. */
  readonly isUnread: boolean
}

export function reachOf({ file, call, name }: NounCall): Reach {
  const scopes = scopesOf(file.unit)
  const [first, options] = call.arguments
  const hasOpenOptions = options !== undefined && !isWrittenOut(options)
  if (name === 'http.fetch' || name === 'http.stream') {
    if (valueAt(options, 'socketPath')) return { isUnread: true }
    const host = hostOf(scopes, first)
    return { host, isUnread: host === undefined || hasOpenOptions }
  }
  if (name === 'audio.play') {
    const url = valueAt(first, 'url')
    const host = hostOf(scopes, url)
    return { host, isUnread: !isWrittenOut(first) || (url !== undefined && host === undefined) }
  }
  // A line for the bar may hold links.
  const mayBeForBar = name === 'ui.toast' && (hasOpenOptions || valueAt(options, 'place') !== undefined)
  return { isUnread: mayBeForBar && literalText(first) === undefined && first?.type !== 'ArrayExpression' }
}

function hostOf(scopes: Scopes, written: Node | undefined): string | undefined {
  const { text, isWhole } = startOf(scopes, written)
  const spellsHost = isWhole ? /^https?:\/\//i : /^https?:\/\/[^/?#]+[/?#]/i
  return text.length <= LONGEST_URL && spellsHost.test(text) && URL.canParse(text)
    ? new URL(text).host
    : undefined
}

/** As much of the start of a string as the source spells. */
function startOf(scopes: Scopes, written: Node | undefined): { text: string; isWhole: boolean } {
  const node = scopes.throughConstant(written)
  if (node?.type !== 'TemplateLiteral') {
    const text = literalText(node)
    return { text: text ?? '', isWhole: text !== undefined }
  }
  let text = ''
  for (const [index, { value, tail }] of node.quasis.entries()) {
    text += value.cooked ?? ''
    const filled = tail ? '' : literalText(scopes.throughConstant(node.expressions[index]))
    if (filled === undefined) return { text, isWhole: false }
    text += filled
  }
  return { text, isWhole: true }
}
