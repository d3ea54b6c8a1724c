import type { GenericSchema } from 'valibot'
import { METHODS } from '../../src/events/methods.ts'
import type { EventRow } from '../../src/events/row.ts'
import { MOD_EVENTS } from '../../src/events/table.ts'
import { byNamespace, code, codes, GENERATED, page, table } from './markdown.ts'

type ModRow = EventRow & { readonly fields: readonly string[] }

/** The parts of valibot's schemas that this page reads. */
interface Shape extends GenericSchema {
  readonly entries?: object
  readonly options?: readonly Shape[]
  readonly wrapped?: Shape
  readonly item?: Shape
}

const INTRODUCTION = `Every event that a mod can hook, by namespace. [Writing mods](mods.md) explains hooks, [Compatibility](compatibility.md) tells
who raises or answers each event, and the types in \`hookchain/mod\` give each field's type. A classic event is heard as \`classic.<Name>\`.

- A name that starts with \`$.\` is a call: a mod raises it by calling that method, and hooks answer \`{ value }\` or \`{ deny }\`.
- A field in **bold** is pinned: \`next\` rejects when a hook changes it. One in *italics* is put back when a hook leaves it out.
- A result lists every key that it may hold. Not all are required.`

export function modEventsPage(): string {
  const sections = byNamespace<ModRow>(Object.entries(MOD_EVENTS)).flatMap(([namespace, rows]) => [
    `## ${namespace}`,
    table(
      ['Event', 'What it is', 'Fields of `e`', 'Result'],
      rows.map(([name, row]) => [
        code(row.kind === 'call' ? `$.${name}` : name),
        [row.summary, ...notesOn(name, row)].join(' '),
        row.fields.map(field => marked(field, row)).join(', '),
        row.kind === 'call' ? '' : describe(row.result),
      ]),
    ),
  ])
  return page('# Mod events', GENERATED, INTRODUCTION, ...sections)
}

function marked(field: string, { pinned, restored }: ModRow): string {
  const mark = `${pinned?.includes(field) ? '**' : ''}${restored?.includes(field) ? '*' : ''}`
  return `${mark}${code(field)}${mark}`
}

function notesOn(name: string, row: ModRow): string[] {
  const methods = Object.keys(METHODS).filter(method => (METHODS[method]?.event ?? method) === name)
  const raisers = methods
    .filter(method => row.kind === 'engine' || method !== name)
    .map(method => `$.${method}`)
  const refusal = row.kind === 'engine' && row.refusal && Object.keys(row.refusal.make(''))
  return [
    row.chunk && 'It streams.',
    row.budgetMs && `A hook has ${row.budgetMs} ms.`,
    row.isOwned && "A matcher without `plugin` means the hook's own.",
    refusal && `Refused with ${codes(refusal)}.`,
    raisers.length > 0 && `A mod raises it with ${codes(raisers)}.`,
  ].filter(note => typeof note === 'string')
}

function describe({ entries, options, wrapped, item }: Shape): string {
  if (options) return options.map(describe).join(' or ')
  if (wrapped) return `${describe(wrapped)} or \`null\``
  if (item) return `A list of ${describe(item)}`
  if (!entries) return 'An object'
  const keys = Object.keys(entries)
  return code(keys.length > 0 ? `{ ${keys.join(', ')} }` : '{}')
}
