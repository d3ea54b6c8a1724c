import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const PACKAGE_ROOT = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/

function noticeOf(root) {
  const { name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
  const file = readdirSync(root).find(entry => /^licen[cs]e/i.test(entry))
  if (!file) throw new Error(`${name} is bundled and has no licence file to ship with it.`)
  return `${name} ${version}\n\n${readFileSync(join(root, file), 'utf8').trim()}\n`
}

/** A rolldown plugin that writes to `file` the licence of every package inlined by the builds that share it. */
export function licenses(file) {
  const roots = new Set()
  return {
    name: 'licenses',
    writeBundle(_options, bundle) {
      for (const id of Object.values(bundle).flatMap(chunk => chunk.moduleIds ?? [])) {
        const root = PACKAGE_ROOT.exec(id)?.[0]
        if (root) roots.add(root)
      }
      writeFileSync(
        file,
        [...roots]
          .sort()
          .map(noticeOf)
          .join(`\n${'-'.repeat(80)}\n\n`),
      )
    },
  }
}
