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

const METADATA = objectOf({
  description: v.optional(text),
  author: v.optional(objectOf({ name: text })),
  homepage: v.optional(v.pipe(text, v.url('a whole URL'))),
  repository: v.optional(text),
  license: v.optional(text),
  keywords: v.optional(texts),
})
const DEPENDENCIES = objectOf({ dependencies: v.optional(v.array(v.unknown(), 'a list')) })
const OPTION = objectOf({ title: text, description: text })
/** The loader itself reports a missing file in these. */
const LOADED_PATHS = ['hooks', 'mcpServers']
const OTHER_PATHS = ['commands', 'agents', 'skills']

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
  const fatal = [...fit(DEPENDENCIES, manifest, 'the manifest').mismatches]
  const tolerated = [...fit(METADATA, manifest, 'the manifest').mismatches]
  for (const [key, option] of manifest.at('userConfig').entries()) {
    fatal.push(...fit(OPTION, option, `the option "${key}"`).mismatches)
    if (!/^[A-Za-z_]\w*$/.test(key))
      fatal.push({ at: option, message: "An option's key may hold only letters, digits and _." })
  }
  for (const field of [...LOADED_PATHS, ...OTHER_PATHS]) {
    for (const at of manifest.at(field).items()) {
      const path = at.value
      if (typeof path !== 'string' || path.startsWith('https://')) continue
      const flaw = pathFlaw(field, path)
      if (flaw) fatal.push({ at, message: `A path in "${field}" ${flaw}.` })
      else if (OTHER_PATHS.includes(field) && !existsSync(join(pluginRoot, path)))
        tolerated.push({ at, message: `A path in "${field}" names nothing.` })
    }
  }
  for (const { at, message } of fatal) {
    yield found(
      'refused-by-claude-code',
      at,
      `${message} Claude Code loads none of the plugin.`,
      'Correct the field.',
    )
  }
  for (const { at, message } of tolerated) {
    yield found('fails-validation', at, `${message} The hooks run, but \`claude plugin validate\` fails.`)
  }
}

function pathFlaw(field: string, path: string): string | undefined {
  if (!path.startsWith('./') && !(field === 'skills' && path === '.')) return 'must start with "./"'
  return field === 'agents' && !path.endsWith('.md') ? 'must name a .md file' : undefined
}
