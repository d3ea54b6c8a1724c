// Runs mod test folders under hookchain and under the `claude` on PATH, and fails where they disagree.
// With no arguments it runs every folder of conformance/mods.
import { readdirSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { disagreements, readVerdicts } from './compare.js'
import { referenceVersion, testWithHookchain, testWithReference } from './engines.js'

const SUITE = fileURLToPath(new URL('../../conformance/mods', import.meta.url))
const DELIBERATE = join(SUITE, 'differences')
/** Claude Code cannot stop an endless loop, so it would never finish these. */
const UNENDING = [join(DELIBERATE, 'tests', 'preemption.test.ts')]

const version = referenceVersion()
if (!version) {
  console.error(
    'There is no working `claude` on PATH to compare with. Install Claude Code; it needs no account for this.',
  )
  process.exit(1)
}
console.log(`Comparing with ${version}\n`)

const named = process.argv.slice(2).map(dir => resolve(dir))
for (const dir of named.length > 0 ? named : readdirSync(SUITE).map(name => join(SUITE, name))) {
  const isDeliberate = dir === DELIBERATE
  const ours = readVerdicts(testWithHookchain(dir).stdout)
  const found = disagreements(ours, readVerdicts(testWithReference(dir, UNENDING).stdout), { isDeliberate })
  const outcome = found.length > 0 ? 'DIFFERS' : isDeliberate ? 'listed' : 'same'
  console.log(`${outcome.padEnd(8)}${basename(dir)} (${ours.size})`)
  for (const line of found) console.log(`          ${line}`)
  if (found.length > 0) process.exitCode = 1
}
