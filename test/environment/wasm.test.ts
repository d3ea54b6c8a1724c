import { expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { startSession } from '../support/engine.ts'
import { makePlugin } from '../support/project.ts'

test('a mod that compiles WebAssembly can run it', async () => {
  const dir = makePlugin('adder', {
    register: on => {
      on('attribution.text', async $ => {
        // (module (func (export "f") (result i32) i32.const 42))
        const module = await $.wasm.compile(
          Uint8Array.fromHex('0061736d010000000105016000017f03020100070501016600000a06010400412a0b'),
        )
        const { exports } = await WebAssembly.instantiate(module)
        return { text: `${exports.f()}` }
      })
    },
    files: {
      'a.test.ts': `import { expect, test } from 'claude-code/testing'
        test('runs', async $ => expect(await $.attribution.text({ kind: 'pr', text: '' })).toEqual({ text: '42' }))`,
    },
  })
  expect(await hookchain(['test', dir])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(' 1 pass'),
  })
})

test.each(['WebAssembly.Module', 'module.constructor'])(
  '%s cannot dodge the hooks on wasm.compile',
  async maker => {
    const register = `export const register = on => {
    on('tool.call', async $ => {
      const bytes = Uint8Array.fromHex('0061736d01000000')
      const module = await $.wasm.compile(bytes)
      try {
        return { result: new ${maker}(bytes) }
      } catch (error) {
        return { result: [module instanceof WebAssembly.Module, WebAssembly.Module.exports(module), error.message] }
      }
    })
  }`
    const { session } = await startSession({ plugins: [makePlugin('dodger', { register })] })
    const { result } = await session.callTool({ tool: 'Any', input: {} })
    expect(result).toEqual([true, [], expect.stringContaining('$.wasm.compile')])
  },
)
