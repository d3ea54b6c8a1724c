import { messageOf } from '../../events/data.ts'
import { LoadError, type Problem } from '../../events/problem.ts'
import type { AgentName } from '../../hosts/bridge/agents/index.ts'
import type { BridgeConfig } from '../../hosts/bridge/config.ts'
import type { HooksReview } from '../../hosts/bridge/setup/review.ts'
import { plural } from '../terminal/layout.ts'
import { painter } from '../terminal/paint.ts'
import { plain, plainLine } from '../terminal/plain.ts'
import { formatProblem } from '../terminal/problem.ts'

/** What the person must know, and no file can show. */
export const CAVEATS: Readonly<Record<AgentName, string>> = {
  codex:
    'Codex reads files through its shell, so a guard on Read sees only images. What a slow command prints before Codex stops waiting for it reaches the model unseen by hooks.',
  gemini: 'Gemini CLI runs no hooks in a folder that you have not trusted.',
}

export function say(line: string): void {
  console.log(plainLine(line))
}

export function printSources({ plugins, hookCount }: HooksReview, config: BridgeConfig): void {
  say(`${plural(hookCount, 'hook')}, from:`)
  for (const { name, root } of plugins) say(`  ${name}  ${root}`)
  for (const file of [...config.managedSettings, ...config.settings]) say(`  settings  ${file}`)
}

export function printProblems(
  problems: readonly Problem[],
  stream: NodeJS.WriteStream = process.stdout,
): void {
  const paint = painter(stream)
  for (const found of problems)
    if (found.severity !== 'note') stream.write(`\n${formatProblem(found, paint)}\n`)
}

/** Resolves to the command's exit code, which is 1 if it throws. */
export async function reportingFailure(headline: string, command: () => Promise<number>): Promise<number> {
  try {
    return await command()
  } catch (error) {
    console.error(error instanceof LoadError ? headline : `${headline} ${plain(messageOf(error))}`)
    if (error instanceof LoadError) printProblems(error.problems, process.stderr)
    return 1
  }
}
