import { fileURLToPath } from 'node:url'
import { TRIALS } from '../limits/trials.js'
import { output } from '../support.js'

const HEAP_MB = 1024
const TIMEOUT_MS = 30_000
const RUNS = 3
const QUICK_MS = 3000
const [SMALL, NEAR, PAST] = [0.1, 0.9, 1.25]

/** Each run has a process of its own, under a cap on its heap and its time. */
function measureOnce(name, share, expected) {
  const script = fileURLToPath(new URL('../limits/measure.js', import.meta.url))
  const command = [process.execPath, `--max-old-space-size=${HEAP_MB}`, script, name, String(share)]
  const { ms, said } = JSON.parse(output(command, { timeout: TIMEOUT_MS }))
  if (!expected.test(said)) throw new Error(`${name}, at ${share} of its limit, gave: ${said}`)
  return ms
}

/** The first touch of this much memory is slow on a virtual machine, and only ever adds time. */
const measure = (...trial) => Math.min(...Array.from({ length: RUNS }, () => measureOnce(...trial)))

export default function* () {
  for (const [name, { within, refusal }] of Object.entries(TRIALS)) {
    yield {
      work: `${name}: nine tenths of the limit`,
      unit: 'ms',
      ours: measure(name, NEAR, within),
      theirs: (measure(name, SMALL, within) * NEAR) / SMALL,
      against: 'nine times a tenth',
      target: 0.5,
    }
    const ours = measure(name, PAST, refusal)
    yield {
      work: `${name}: refused past it`,
      unit: 'ms',
      ours,
      theirs: QUICK_MS,
      against: 'the goal',
      target: 1,
    }
  }
}
