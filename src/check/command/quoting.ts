import type { SyntaxNode } from 'unbash'
import { quoted } from '../../classic/finding.ts'
import type { CommandHandler } from '../../config/types.ts'
import { type Findings, found } from '../finding.ts'
import type { ShellTree } from '../scripts/shell/tree.ts'

const FOLDER = /^\$\{?(CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR))\b/

/** Mistakes in how a command in shell form spells its paths. */
export function* shellQuoting(tree: ShellTree): Findings {
  for (const word of tree.all('Word')) {
    if (!isSplit(tree, word)) continue
    const at = tree.at(word)
    const [first] = word.parts ?? []
    const bare = word.parts?.find(part => part.type.endsWith('Expansion') && FOLDER.test(part.text))
    if (bare) {
      const message = `${bare.text} has no quotes, so the command breaks when that folder's path holds a space.`
      yield found('path-unquoted', at, message, `Write "${bare.text}", in double quotes.`)
    }
    if (first?.type === 'SingleQuoted' && FOLDER.test(first.value) && !isCode(tree, word)) {
      const message = `Single quotes keep the shell from filling in ${quoted(first.value)}, so the file is not found.`
      yield found('path-not-expanded', at, message, 'Use double quotes.')
    }
    if (/^["']~\//.test(word.text) && !isCode(tree, word)) {
      yield found('path-not-expanded', at, 'A ~ inside quotes is not the home folder.', 'Write "$HOME/…".')
    }
    if (/^"?\$\{?CLAUDE_\w+\}?"?\\\w/.test(word.text)) {
      yield found(
        'path-not-expanded',
        at,
        'A backslash does not separate folders in sh.',
        'Use forward slashes, on Windows too.',
      )
    }
  }
}

/** Whether the shell splits the word into a program or its arguments. */
function isSplit(tree: ShellTree, word: SyntaxNode): boolean {
  const parent = tree.parentOf(word)
  return parent?.type === 'Command' && parent.name?.value !== 'echo'
}

function isCode(tree: ShellTree, word: SyntaxNode): boolean {
  return /\s-\w*c\s+$/.test(tree.source.text.slice(0, word.pos))
}

/** Shell syntax in a command that no shell reads. */
export function* execQuoting(handler: CommandHandler): Findings {
  const { command, args = [] } = handler
  const explain = (why: string): string => `With "args" there is no shell, so ${why}.`
  if (/^[\w.-]+\s|\s-/.test(command)) {
    const message = explain(`all of ${quoted(command)} is taken for the program's name`)
    yield found(
      'exec-form-has-shell',
      handler,
      message,
      'Put the program in "command" and each other word in "args".',
    )
    return
  }
  if (args.some(word => /^-\w*[ce]$/.test(word))) return
  for (const word of [command, ...args]) {
    if (
      /^(?:["'].*["']$|~\/|(?:\|\|?|&&|2?>>?|2>&1)$|\$(?!\{(?:CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\}|user_config\.))\{?[A-Za-z])/.test(
        word,
      )
    ) {
      yield found('exec-form-has-shell', handler, explain(`${quoted(word)} is passed on as it stands`))
    }
  }
}
