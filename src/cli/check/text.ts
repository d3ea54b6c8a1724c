import type { Inventory } from '../../check/inventory.ts'
import type { Problem } from '../../events/problem.ts'
import { plural } from '../terminal/layout.ts'
import type { Paint } from '../terminal/paint.ts'
import { plainLine } from '../terminal/plain.ts'
import { formatProblem } from '../terminal/problem.ts'

const NOT_PROBED =
  'Nothing was run. --probe also fires events at the hooks, to find crashes, wrong exit codes and answers that go unread.'

/** What the hooks do, then what is wrong with them, then the count. */
export function toText(
  problems: readonly Problem[],
  inventory: readonly Inventory[],
  wasProbed: boolean,
  paint: Paint,
): string {
  const hooks = inventory.reduce((sum, each) => sum + each.hooks.length, 0)
  const counts = (['error', 'warning', 'note'] as const).flatMap(severity => {
    const count = problems.filter(each => each.severity === severity).length
    return count > 0 ? plural(count, severity) : []
  })
  const closing = [`Checked ${plural(hooks, 'hook')}: ${counts.join(', ') || 'no problems'}.`]
  if (!wasProbed && hooks > 0) closing.push(paint('dim', NOT_PROBED))
  return [
    ...inventory.map(each => formatInventory(each, paint)),
    ...withRepeats(problems).map(each => formatRepeated(each, paint)),
    closing.join('\n'),
  ].join('\n\n')
}

type Repeated = [first: Problem, ...repeats: Problem[]]

/** A hooks file often makes one mistake in every handler. */
function withRepeats(problems: readonly Problem[]): Repeated[] {
  const groups = new Map<string, Repeated>()
  for (const problem of problems) {
    const key = JSON.stringify([problem.file, problem.code, problem.message, problem.fix])
    const group = groups.get(key)
    if (group) group.push(problem)
    else groups.set(key, [problem])
  }
  return [...groups.values()]
}

function formatRepeated([first, ...repeats]: Repeated, paint: Paint): string {
  const lines = repeats.map(({ line }) => line).join(', ')
  const also = `\n  ${paint('dim', `Also on line${repeats.length > 1 ? 's' : ''} ${lines}.`)}`
  return formatProblem(first, paint) + (lines && also)
}

function formatInventory({ plugin, hooks, ...lists }: Inventory, paint: Paint): string {
  const events = new Set(hooks.map(({ event, matcher }) => (matcher ? `${event} (${matcher})` : event)))
  const rows = Object.entries({ hooks: [...events], ...lists })
    .filter(([, names]) => names.length > 0)
    .map(
      ([label, names]) =>
        `  ${paint('dim', label)}${' '.repeat(7 - label.length)}${plainLine(names.join(', '))}`,
    )
  return [paint('bold', plainLine(plugin)), ...rows].join('\n')
}
