import { expect, test } from 'vitest'
import { buildInput } from '../../src/cli/run/input.ts'
import { shapeError } from '../../src/events/shape.ts'
import { MOD_EVENTS } from '../../src/events/table.ts'
import { standIn } from '../../src/session/rehearsal/stand-ins.ts'

// A tool stands in at tool.call, only loading raises the next two, and vcs events need --result.
const WITHOUT = /^(tool\.call|engine\.create|plugin\.register|vcs\..*)$/

test.each(Object.entries(MOD_EVENTS).filter(([event]) => !WITHOUT.test(event)))(
  'the stand-in beneath %s answers in its shape',
  (event, row) => {
    const input = buildInput(event, {}, [], '/project')
    expect(shapeError(row.input, input)).toBeUndefined()
    expect(shapeError(row.result, standIn(event, row, input, undefined))).toBeUndefined()
  },
)
