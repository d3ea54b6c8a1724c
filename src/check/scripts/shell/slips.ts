// Slips in a shell script that lose its input or its decision.
import type { Command, SyntaxNode } from 'unbash'
import { type Findings, found } from '../../finding.ts'
import { readsOwnStdin } from './flow.ts'
import { commandFilling, comparisonsIn, jqCall, pathsReadBy, variableIn } from './input.ts'
import { misreadPatterns } from './patterns.ts'
import type { ShellTree } from './tree.ts'

const TEXT_FIELD = /^(?:command|file_path|url|prompt|tool_name|cwd|source|transcript_path|hook_event_name)$/

export function* slipsIn(tree: ShellTree): Findings {
  yield* quotesKept(tree)
  yield* lostInPipeline(tree)
  yield* stdinReplaced(tree)
  yield* misreadPatterns(tree)
  for (const read of tree.commands('read')) {
    if (!tree.wordsOf(read).some(word => /^-[a-z]*p$/.test(word)) || !readsOwnStdin(tree, read)) continue
    if (/\/dev\/tty|-t [01]\b/.test(tree.source.text)) continue
    const message = 'A handler has no terminal, so nobody sees this question and `read` gets no answer.'
    yield found('question-unseen', tree.at(read), message)
  }
}

function* quotesKept(tree: ShellTree): Findings {
  const anchored = comparisonsIn(tree).flatMap(([left, right]) => {
    const parent = left && tree.parentOf(left)
    const isSearch = parent?.type === 'TestBinary' && parent.operator === '=~'
    const pattern = right ? tree.textOf(right).replace(/^(["'])(.*)\1$/s, '$2') : ''
    const isAnchored = isSearch ? hasAnchor(pattern) : !/^(?:\*(?:.*\*)?|null|\]?)$|\\"|^"|\$/.test(pattern)
    return isAnchored ? [variableIn(left)] : []
  })
  const greps = tree.commands('grep').filter(grep => tree.wordsOf(grep).some(hasAnchor))
  const feeders = greps.flatMap(grep => commandBefore(tree, grep) ?? [])
  const searched = [
    ...feeders.map(({ args }) => args.at(-1)),
    ...greps.map(({ redirects }) => redirects.find(each => each.type === 'HereString')?.target),
  ]
  const names = [...anchored, ...searched.map(variableIn)]
  for (const jq of new Set([...feeders, ...names.flatMap(name => commandFilling(tree, name) ?? [])])) {
    const isRaw = tree.wordsOf(jq).some(word => /^-\w*[rj]|^--(?:raw|join)/.test(word))
    const isField = /^[\w.?]+(?: *\/\/.*)?$/.test(jqCall(tree, jq)?.filter ?? '')
    const field = pathsReadBy(tree, jq)[0]?.at(-1) ?? ''
    if (isRaw || !isField || !TEXT_FIELD.test(field)) continue
    const message = `Without -r, jq prints \`${field}\` in double quotes, so a test of its start or its end never matches.`
    yield found('value-keeps-quotes', tree.at(jq), message)
  }
}

function hasAnchor(pattern: string): boolean {
  return /^\^|\$$/.test(pattern) && !pattern.includes('"')
}

function commandBefore(tree: ShellTree, command: Command): Command | undefined {
  const pipeline = tree.parentOf(command)
  const before =
    pipeline?.type === 'Pipeline' ? pipeline.commands[pipeline.commands.indexOf(command) - 1] : undefined
  return before?.type === 'Command' ? before : undefined
}

function* lostInPipeline(tree: ShellTree): Findings {
  if (tree.source.text.includes('lastpipe')) return
  const within = (outer: SyntaxNode, { pos }: SyntaxNode): boolean => outer.pos <= pos && pos < outer.end
  const reads = tree.nodes.filter(({ type }) => type === 'SimpleExpansion' || type === 'ParameterExpansion')
  for (const loop of tree.all('While').filter(each => tree.parentOf(each)?.type === 'Pipeline')) {
    const assignments = tree.all('Assignment')
    const lost = assignments.find(
      each =>
        within(loop, each) &&
        // A name that is set again later may just be used twice.
        !assignments.some(({ name, pos }) => name === each.name && pos >= loop.end) &&
        !tree.all('For').some(({ name }) => name.value === each.name) &&
        assignments.some(
          ({ name, pos, text }) => name === each.name && pos < loop.pos && !text.includes('$'),
        ) &&
        reads.some(read => read.pos >= loop.end && variableIn(read) === each.name),
    )
    if (!lost) continue
    const message = `A loop in a pipeline runs in a subshell, so $${lost.name} has its old value again after it.`
    yield found('result-lost', tree.at(lost), message, 'Feed the loop with < or <<< in place of a pipe.')
  }
}

function* stdinReplaced(tree: ShellTree): Findings {
  for (const command of tree.commands('python', 'python3', 'node')) {
    const script = command.redirects.find(each => each.type === 'HereDoc' && !each.descriptor)
    const [, first = '-'] = tree.wordsOf(command)
    if (script?.type !== 'HereDoc' || first !== '-') continue
    if (!/^[^#\n]*(?:sys\.stdin|process\.stdin|readFileSync\(0)/m.test(script.body.text)) continue
    const message = 'The here-document takes the place of stdin, so the script in it never gets the event.'
    yield found('event-never-read', tree.at(command), message, 'Move that script into a file of its own.')
  }
}
