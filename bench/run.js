// Times hookchain beside Claude Code, or beside the floor that the system sets, and prints the ratios.
// `npm run bench -- NAME…` runs only those files of ./cases.
import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'
import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import { reference, removeScratch } from './support.js'

const all = readdirSync(new URL('cases', import.meta.url)).map(file => basename(file, '.js'))
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all
const unknown = chosen.filter(name => !all.includes(name))
if (unknown.length > 0)
  throw new Error(`There is no case ${unknown.join(', ')}. There are: ${all.join(', ')}.`)

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`)
console.log(
  reference ? `Beside ${reference}` : 'There is no `claude` on PATH, so nothing is compared with it.',
)
console.log('\n| Work | hookchain | Beside | Ratio | Target |\n|---|---|---|---|---|')
removeScratch()

// Each in a process of its own, so that none inherits another's heap.
const runner = fileURLToPath(new URL('case.js', import.meta.url))
for (const name of chosen) execFileSync(process.execPath, [runner, name], { stdio: 'inherit' })
