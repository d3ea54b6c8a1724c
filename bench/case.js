// Runs the one file of ./cases that is named, and prints its rows.
import { removeScratch } from './support.js'

const figure = (value, unit) => (value === undefined ? '' : `${Number(value.toPrecision(3))} ${unit}`)

/** A row is `{ work, unit, ours, theirs?, against?, target? }`. Its ratio is theirs over ours, so more is better. */
function format({ work, unit, ours, theirs, against = 'Claude Code', target }) {
  const ratio = theirs / ours
  const isCompared = theirs !== undefined
  const verdict = isCompared && target ? `${figure(target, '×')} ${ratio >= target ? 'met' : 'MISSED'}` : ''
  const beside = isCompared ? `${figure(theirs, unit)} (${against})` : ''
  return `| ${[work, figure(ours, unit), beside, isCompared ? figure(ratio, '×') : '', verdict].join(' | ')} |`
}

try {
  const { default: rows } = await import(`./cases/${process.argv[2]}.js`)
  for await (const row of rows()) console.log(format(row))
} finally {
  removeScratch()
}
