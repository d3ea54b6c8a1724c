import { existsSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import type { Node } from 'oxc-parser'
import { quoted } from '../../../classic/finding.ts'
import { parseObject } from '../../../classic/read/stdout.ts'
import { readText } from '../../../config/files/text.ts'
import { findFile, isRelative } from '../../../mods/compile/resolve.ts'
import { isFunction, literalText } from '../../../mods/compile/scan/syntax.ts'
import { ancestorsOf, dottedName } from '../../estree.ts'
import { type Findings, found } from '../../finding.ts'
import type { NodeTree } from './tree.ts'

interface Import {
  readonly node: Node
  /** Absent when it is computed. */
  readonly specifier: string | undefined
  readonly isBuiltIn: boolean
}

export function importsIn({ nodes }: NodeTree): Import[] {
  return nodes.flatMap(node => {
    const isRequire = node.type === 'CallExpression' && dottedName(node.callee) === 'require'
    const isImport =
      node.type === 'ImportExpression' || (node.type === 'ImportDeclaration' && node.importKind !== 'type')
    if (!isRequire && !isImport) return []
    const specifier = literalText('source' in node ? node.source : node.arguments[0])
    return [{ node, specifier, isBuiltIn: specifier !== undefined && isBuiltin(specifier) }]
  })
}

export function* faultsIn(tree: NodeTree): Findings {
  for (const call of tree.scopes.calls) {
    if (literalText(call.arguments[0]) !== '/dev/stdin' || !/read/i.test(tree.textOf(call.callee))) continue
    const message = "A handler's streams are sockets, so opening /dev/stdin fails on Linux."
    yield found(
      'stream-opened-by-path',
      tree.at(call),
      message,
      'Read descriptor 0: readFileSync(0, "utf8").',
    )
  }
  const { file } = tree.source
  if (!file) return
  const certain = importsIn(tree).filter(
    ({ node }) =>
      !ancestorsOf(node).some(each => isFunction(each) || /^(?:Try|If)Statement$/.test(each.type)),
  )
  for (const { node, specifier, isBuiltIn } of certain) {
    if (isBuiltIn || specifier === undefined || isPresent(file, specifier)) continue
    const message = `${quoted(specifier)} is not there to import, so the script crashes before it checks anything.`
    const fix = isRelative(specifier) ? 'Correct the path, or ship the file.' : undefined
    yield found('script-import-missing', tree.at(node), message, fix)
  }
  const required = certain.find(({ node }) => node.type === 'CallExpression')
  if (required && tree.scopes.bindingsOf('require').length === 0 && isModule(tree, file)) {
    const message = 'This file is an ES module, which has no `require`, so the script crashes.'
    yield found('script-syntax', tree.at(required.node), message, 'Use import, or name the file .cjs.')
  }
}

function foldersAbove(file: string): string[] {
  const folder = dirname(file)
  return folder === file ? [] : [folder, ...foldersAbove(folder)]
}

function isPresent(importer: string, specifier: string): boolean {
  if (isRelative(specifier)) {
    const path = resolve(dirname(importer), specifier)
    return !!findFile(importer, specifier) || existsSync(path) || existsSync(`${path}.json`)
  }
  const [name] = /^(?:@[\w.-]+\/)?[\w.-]+(?=\/|$)/.exec(specifier) ?? []
  if (!name || name === 'bun') return true
  // A package that package.json names is installed with the plugin.
  return foldersAbove(importer).some(
    folder => existsSync(join(folder, 'node_modules', name)) || packageText(folder)?.includes(`"${name}"`),
  )
}

function packageText(folder: string): string | undefined {
  return readText(join(folder, 'package.json'))
}

function isModule({ nodes }: NodeTree, file: string): boolean {
  if (!/\.m?js$/.test(file)) return false
  if (file.endsWith('.mjs') || nodes.some(({ type }) => type === 'ImportDeclaration')) return true
  const nearest = foldersAbove(file).map(packageText).find(Boolean)
  return parseObject(nearest ?? '')?.type === 'module'
}
