// Times hookchain beside Claude Code, or beside the floor that the system sets, and prints the ratios.
// `npm run bench -- NAME…` runs only those files of ./cases.
import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'
import { basename } from 'node:path'
import { reference, removeScratch } from './support.js'

const all = readdirSync(new URL('cases', import.meta.url)).map(file => basename(file, '.js'))
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all
const unknown = chosen.filter(name => !all.includes(name))
if (unknown.length > 0)
  throw new Error(`There is no case ${unknown.join(', ')}. There are: ${all.join(', ')}.`)

const figure = (value, unit) => (value === undefined ? '' : `${Number(value.toPrecision(3))} ${unit}`)

/** A row is `{ work, unit, ours, theirs?, against?, target? }`. Its ratio is theirs over ours, so more is better. */
function format({ work, unit, ours, theirs, against = 'Claude Code', target }) {
  const ratio = theirs / ours
  const isCompared = theirs !== undefined
  const verdict = isCompared && target ? `${figure(target, '×')} ${ratio >= target ? 'met' : 'MISSED'}` : ''
  const beside = isCompared ? `${figure(theirs, unit)} (${against})` : ''
  return `| ${[work, figure(ours, unit), beside, isCompared ? figure(ratio, '×') : '', verdict].join(' | ')} |`
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`)
console.log(
  reference ? `Beside ${reference}` : 'There is no `claude` on PATH, so nothing is compared with it.',
)
console.log('\n| Work | hookchain | Beside | Ratio | Target |\n|---|---|---|---|---|')
try {
  for (const name of chosen) {
    const { default: rows } = await import(`./cases/${name}.js`)
    for await (const row of rows()) console.log(format(row))
  }
} finally {
  removeScratch()
}
