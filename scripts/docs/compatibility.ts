import { readFileSync } from 'node:fs'
import type { EventRow } from '../../src/events/row.ts'
import { EVENTS } from '../../src/events/table.ts'
import { byNamespace, codes, GENERATED, page, table } from './markdown.ts'

const SERVERS = ['hookchain', 'host', 'nobody'] as const

/** Keeps the text above the mark, and writes the tables beneath it. */
export function compatibilityPage(path: string): string {
  const [text = ''] = readFileSync(path, 'utf8').split(GENERATED)
  const rows = Object.entries(EVENTS)
  return page(
    text.trimEnd(),
    GENERATED,
    '### Who raises each event',
    servers(rows.filter(([, row]) => row.kind !== 'call')),
    '### Who answers each call on `$`',
    servers(rows.filter(([, row]) => row.kind === 'call')),
  )
}

function servers(rows: readonly [string, EventRow][]): string {
  return table(
    ['Namespace', 'hookchain', 'The host', 'Nobody'],
    byNamespace(rows).map(([namespace, own]) => [
      codes([namespace]),
      ...SERVERS.map(server =>
        codes(
          own.filter(([, row]) => row.servedBy === server).map(([name]) => name.slice(namespace.length + 1)),
        ),
      ),
    ]),
  )
}
