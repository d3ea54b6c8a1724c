import type { Register } from 'claude-code'
import { expect, test } from 'claude-code/testing'

const register: Register = on => {
  on('ui.render', { component: 'Pane' }, ($, e) => {
    const isOn = false
    return $.ui.resolve(e).Box({ key: isOn && 'on', borderStyle: isOn && 'round', width: 3 } as never)
  })
}

test('a border or key whose condition is false is left out', { plugins: [{ name: 'p', register }] }, async $ => {
  const ui = await $.ui.mount({ plugin: 'p', surface: 'terminal', component: 'Pane', props: {} as never })
  expect((await ui.find({ type: 'Box' }))?.props).toEqual({ width: 3 })
})
