import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { makeFolder } from '../support/project.ts'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))

/** The first block of code in `language` on a page of the manual. */
export function exampleOn(page, language = 'js') {
  const text = readFileSync(join(ROOT, 'docs', page), 'utf8')
  return text.split(`\`\`\`${language}\n`)[1].split('\n```')[0]
}

/** A project that has hookchain and its peers installed, and the `no-rm-rf` example as `guards`. */
export function makeProject(files) {
  const root = makeFolder(files)
  mkdirSync(join(root, 'node_modules'))
  symlinkSync(ROOT, join(root, 'node_modules/hookchain'))
  for (const name of ['ai', 'zod', '@ai-sdk', '@openai']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(root, 'node_modules', name))
  }
  cpSync(join(ROOT, 'examples/no-rm-rf'), join(root, 'guards'), { recursive: true })
  return root
}
