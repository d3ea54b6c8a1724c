import { execFileSync } from 'node:child_process'
import { dirname } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compile, compileFiles, inHook, inRegister, problemsOf, run } from './support.ts'

const SEED = 7

test('any graph of imports runs in the order, and with the values, that Node gives it', async () => {
  const module = fc.record({ imports: fc.uniqueArray(fc.nat(4)), kind: fc.constantFrom('const', 'let') })
  const graphs = fc.sample(fc.array(module, { minLength: 5, maxLength: 5 }), { seed: SEED, numRuns: 12 })
  for (const graph of graphs) {
    const sources = graph.map(({ imports, kind }, own) => {
      const others = imports.filter(other => other !== own)
      return [
        `m${own}.mjs`,
        `${others.map(n => `import { value as v${n}, bump as b${n} } from './m${n}.mjs'`).join('\n')}
        export ${kind} value = ${own}
        export function bump() { ${kind === 'let' ? 'value += 10' : ''} }
        ${others.map(n => `try { b${n}(); log.push(v${n}) } catch (error) { log.push(error.name) }`).join('\n')}
        log.push('m${own}')`,
      ]
    })
    const program = compileFiles(Object.fromEntries(sources))
    const log = []
    await run(program, { log })
    const script = "globalThis.log = []; import('./m0.mjs').then(() => console.log(JSON.stringify(log)))"
    expect(log).toEqual(
      JSON.parse(execFileSync(process.execPath, ['-e', script], { cwd: dirname(program.entry) })),
    )
  }
})

test('however a use of $ is nested, a call is listed and an escape is refused on its line', () => {
  const wrapper = fc.constantFrom(
    inner => `if (e.a) {\n${inner}\n}`,
    inner => `e.list.map(item => {\n${inner}\n})`,
    inner => `try {} catch {\n${inner}\n}`,
    inner => `e.use(class { static { \n${inner}\n} })`,
    inner => `e.use({ [(() => {\n${inner}\n})()]: 1 })`,
    inner => `{ const { a = () => {\n${inner}\n} } = e }`,
    inner => `e.use(<b c={function () {\n${inner}\n}} />)`,
    inner => `e.use(\`\${async function* () {\n${inner}\n}}\`)`,
    inner => `switch (e.a) { case 1:\n${inner}\n}`,
  )
  fc.assert(
    fc.property(fc.array(wrapper, { maxLength: 5 }), wrappers => {
      const nested = core => inHook(wrappers.reduce((inner, wrap) => wrap(inner), core))
      expect(compile(nested("$.fs.read('a')")).scan.uses.calls).toEqual(['fs.read'])
      expect(problemsOf(() => compile(nested('e.keep({ $ })')))).toMatchObject([
        { code: 'scan-dollar', line: 2 + wrappers.length },
      ])
    }),
    { seed: SEED, numRuns: 60 },
  )
})

test('a damaged module either compiles to a script that V8 accepts, or is refused with a line', () => {
  const whole = inRegister(
    "on('tool.call', { a: /b/ }, async ($, e: E, next) => { await read($, a); f($); return <Client module='./c.ts' /> }).catch(f)",
    "import { atom, read } from 'claude-code'\nconst a = atom({ plugin: 'p', key: `k` }, 0)\nexport default function f(api?: A) { api.env.get('A') }",
  )
  const tokens = whole.split(/\b/)
  const swap = fc.tuple(fc.nat(tokens.length - 1), fc.constantFrom('', ...tokens))
  fc.assert(
    fc.property(fc.array(swap, { minLength: 1, maxLength: 2 }), swaps => {
      const source = swaps.reduce((all, [index, token]) => all.with(index, token), tokens).join('')
      const problems = problemsOf(() => {
        for (const { code } of compile(source, { 'c.ts': 'export default 1' }).files) new Function(code)
      })
      expect(problems.filter(({ line }) => line < 1)).toEqual([])
    }),
    { seed: SEED, numRuns: 400 },
  )
})
