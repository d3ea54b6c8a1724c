// Runs one trial at one share of its limit, and prints how long it took and what the caller was told.
import { removeScratch } from '../support.js'
import { TRIALS } from './trials.js'

const [name, share] = process.argv.slice(2)
const work = await TRIALS[name].at(Number(share))
const start = performance.now()
const said = await work()
console.log(JSON.stringify({ ms: performance.now() - start, said: said.slice(0, 2000) }))
removeScratch()
