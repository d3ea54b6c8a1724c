// Runs under either engine's test command. Prints one line per figure: BENCH <kind> <median microseconds>.
import { expect, test } from 'claude-code/testing'

const CHUNKS = 20
const ten = register => ({
  timeoutMs: 60_000,
  plugins: Array.from({ length: 10 }, (_, at) => ({ name: `p${at}`, register })),
})

async function time(kind, work) {
  const times = []
  const deadline = performance.now() + 1000
  while (times.length < 12 || (times.length < 3000 && performance.now() < deadline)) {
    const start = performance.now()
    await work()
    times.push((performance.now() - start) * 1000)
  }
  const warm = times.slice(times.length >> 2).sort((a, b) => a - b)
  console.log(`BENCH ${kind} ${warm[warm.length >> 1].toFixed(1)}`)
}

test(
  'hooks that rewrite',
  ten(on => {
    on('tool.call', async (_, e, next) => {
      const { result } = await next({ ...e, command: `${e.command}>` })
      return { result: `${result}<` }
    })
  }),
  async ($, on) => {
    on('tool.call', (_, e) => ({ result: e.command }))
    const call = () => $.tool.call({ tool: 'Bash', command: '' })
    expect(await call()).toEqual({ result: '>'.repeat(10) + '<'.repeat(10) })
    await time('rewrite', call)
  },
)

test(
  'hooks that call $',
  ten(on => {
    on('tool.call', async ($, e, next) => ((await $.store.get('open')) ? next(e) : { deny: 'closed' }))
  }),
  async ($, on) => {
    on('store.get', () => ({ value: true }))
    on('tool.call', () => ({ result: 'ran' }))
    const call = () => $.tool.call({ tool: 'Bash', command: 'ls' })
    expect(await call()).toEqual({ result: 'ran' })
    await time('call-`$`', call)
  },
)

test(
  'hooks that stream',
  ten(on => {
    on('turn.step', async function* (_, e, next) {
      for await (const chunk of next(e)) yield { ...chunk, text: `${chunk.text}.` }
    })
  }),
  async ($, on) => {
    on('turn.step', async function* (_, { turnId, index }) {
      for (let count = 0; count < CHUNKS; count++) yield { kind: 'text', index: 0, text: '' }
      return { turnId, index, answer: '', toolUses: [], stopReason: 'end_turn', usage: null }
    })
    const read = async () => {
      let text = ''
      for await (const chunk of $.turn.step({ turnId: 't', index: 0, model: 'm', messageCount: 1 }))
        text += chunk.text
      return text
    }
    expect(await read()).toHaveLength(10 * CHUNKS)
    await time(`stream-${CHUNKS}-chunks`, read)
  },
)
