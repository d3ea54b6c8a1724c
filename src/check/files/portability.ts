// Files that load here, and that Claude Code would refuse or read differently.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import type { Document, Leniency, Located } from '../../config/files/document.ts'
import { fit, objectOf, text, texts } from '../../config/files/shape.ts'
import { type Findings, found } from '../finding.ts'

const LENIENCIES: Readonly<Record<Leniency['kind'], readonly [what: string, fix: string]>> = {
  'byte-order-mark': ['a byte-order mark', 'Save the file as UTF-8 without a BOM.'],
  comment: ['a comment', 'Remove the comment, or move it into a "description" field.'],
  'trailing-comma': ['a comma before a closing bracket', 'Remove the comma.'],
}

const MANIFEST = objectOf({
  description: v.optional(text),
  author: v.optional(objectOf({ name: text })),
  homepage: v.optional(v.pipe(text, v.url('a whole URL'))),
  repository: v.optional(text),
  license: v.optional(text),
  keywords: v.optional(texts),
  dependencies: v.optional(v.array(v.unknown(), 'a list')),
})
const OPTION = objectOf({ title: text, description: text })
const PATH_FIELDS = ['hooks', 'mcpServers', 'commands', 'agents', 'skills']

export function* checkDocument({ root, leniencies }: Document): Findings {
  for (const [kind, [what, fix]] of Object.entries(LENIENCIES)) {
    const first = leniencies.find(each => each.kind === kind)
    const message = `Claude Code cannot read a JSON file with ${what}, so nothing in this one counts there.`
    if (first) yield found('refused-by-claude-code', { file: root.file, line: first.line }, message, fix)
  }
  const handlers = root
    .at('hooks')
    .entries()
    .flatMap(([, groups]) => groups.items())
    .flatMap(group => group.at('hooks').items())
  for (const handler of handlers) {
    if (
      handler.at('type').value !== 'mcp_tool' ||
      !handler.at('arguments').isPresent ||
      handler.at('input').isPresent
    )
      continue
    const message = 'Claude Code ignores "arguments", and calls the tool with none.'
    yield found('differs-in-claude-code', handler.at('arguments'), message, 'Write "input".')
  }
}

export function* checkManifest(manifest: Located, pluginRoot: string): Findings {
  const flaws = [...fit(MANIFEST, manifest, 'the manifest').mismatches]
  for (const [key, option] of manifest.at('userConfig').entries()) {
    flaws.push(...fit(OPTION, option, `the option "${key}"`).mismatches)
    if (!/^[A-Za-z_]\w*$/.test(key))
      flaws.push({ at: option, message: "An option's key may hold only letters, digits and _." })
  }
  for (const field of PATH_FIELDS) {
    for (const at of manifest.at(field).items()) {
      const flaw = typeof at.value === 'string' && pathFlaw(field, at.value, pluginRoot)
      if (flaw) flaws.push({ at, message: `A path in "${field}" ${flaw}.` })
    }
  }
  for (const { at, message } of flaws) {
    yield found(
      'refused-by-claude-code',
      at,
      `${message} Claude Code finds the manifest invalid.`,
      'Correct the field.',
    )
  }
}

function pathFlaw(field: string, path: string, pluginRoot: string): string | undefined {
  if (path.startsWith('https://') || (field === 'skills' && path === '.')) return undefined
  if (!path.startsWith('./')) return 'must start with ./'
  if (field === 'agents' && !path.endsWith('.md')) return 'must name a .md file'
  // The loader itself reports the files that it reads.
  return field === 'hooks' || field === 'mcpServers' || existsSync(join(pluginRoot, path))
    ? undefined
    : 'names nothing'
}
