import fc from 'fast-check'
import { expect, test } from 'vitest'
import { buildInput } from '../../src/cli/run/input.ts'

const RUNS = { seed: 7, numRuns: 200 }
const key = fc.oneof(fc.stringMatching(/^x\w{0,5}$/), fc.constantFrom('__proto__', 'constructor'))
const argumentsOf = pair => buildInput('PreToolUse', {}, [pair], '/project').tool_input

test('a JSON value arrives at its dotted key, and no prototype is touched', () => {
  const property = fc.property(fc.array(key, { minLength: 1, maxLength: 3 }), fc.json(), (path, json) => {
    const input = argumentsOf(`${path.join('.')}=${json}`)
    const found = path.reduce((holder, name) => Object.getOwnPropertyDescriptor(holder, name).value, input)
    expect(JSON.stringify(found)).toBe(JSON.stringify(JSON.parse(json)))
    expect(Object.keys(Object.prototype)).toEqual([])
  })
  fc.assert(property, RUNS)
})

test('a command arrives as it was typed', () => {
  const property = fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.json()), command => {
    expect(argumentsOf(`command=${command}`)).toEqual({ command })
  })
  fc.assert(property, RUNS)
})
