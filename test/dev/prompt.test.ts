import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commands, prints } from '../support/project.ts'
import { KEYS, playWith } from './support.ts'

const PASSES = { register: on => on('tool.call', (_$, e, next) => next(e)) }

test('text is a prompt, and its turn goes through every hook', async () => {
  const sendsBackOnce = `grep -q '"stop_hook_active":true' || ${prints({ decision: 'block', reason: 'Once more.' })}`
  const terminal = await playWith({
    register: on => {
      on('prompt.submit', (_$, e, next) => next({ ...e, text: `${e.text}, please` }))
      on('session.measure', ($, e, next) => {
        $.ui.status(`${e.context.percent}% used`)
        return next(e)
      })
    },
    hooks: { Stop: commands(sendsBackOnce) },
  })
  terminal.enter(':reply All **done**.')
  terminal.enter('fix it')
  await terminal.sees('subject: 16% used')
  expect(terminal.text).toMatch(
    /The model reads: fix it, please.*● All done\..*Sent back: .*Once more\..*● All done\./s,
  )
})

test('calls between :turn and :end are part of the turn, which reports its usage', async () => {
  const terminal = await playWith({
    register: on => {
      let heard = []
      on('turn.start', (_$, e, next) => {
        heard = [e.text]
        return next(e)
      })
      on('tool.call', (_$, e, next) => {
        heard.push(e.tool)
        return next(e)
      })
      on('turn.complete', async ($, e, next) => {
        const { rateLimits } = await $.session.usage()
        $.ui.status([...heard, e.reason, e.usage?.model, rateLimits[0].kind].join(' '))
        return next(e)
      })
    },
  })
  terminal.enter(':end')
  await terminal.sees('No turn is open.')
  terminal.enter(':turn tidy')
  await terminal.sees('✓ prompt.submit')
  terminal.enter(':Read')
  await terminal.sees('✓ PostToolBatch')
  terminal.enter(':end')
  await terminal.sees('subject: tidy Read answer scripted five_hour')
  terminal.enter(':turn again')
  await terminal.sees(/prompt\.submit +text=again/)
  terminal.type(KEYS.escape)
  await terminal.sees('subject: again aborted')
})

test('a mod that polls takes one row, and a cancelled timer none', async () => {
  const terminal = await playWith({
    register: on =>
      on('tool.call', async ($, e, next) => {
        const timer = $.clock.every(60_000, () => {})
        for (let round = 0; round < 5; round++) await $.fs.exists('flag')
        timer.cancel()
        await $.fs.exists('other')
        return next(e)
      }),
  })
  terminal.enter('!ls')
  await terminal.sees('✓ tool.call')
  expect(terminal.text).toMatch(/\$\.fs\.exists .*×5 .*\n.*\$\.fs\.exists .*\n.*tool\.call/)
  expect(terminal.text).not.toContain('clock')
})

test('names and fields are completed, and lines are remembered', async () => {
  const terminal = await playWith(PASSES)
  terminal.type(':Gre')
  await terminal.sees(/:Grep +Calls the tool/)
  terminal.type(KEYS.tab)
  await terminal.sees(/pattern= +"TODO"/)
  terminal.type(KEYS.tab, `'a b' --result found`, KEYS.enter)
  await terminal.sees(/● Grep pattern="a b".*\n.*└ found/)
  terminal.enter(':PreToolUs x=1')
  await terminal.sees('Did you mean :PreToolUse?')
  terminal.type(KEYS.up, KEYS.up)
  await terminal.sees(/╮\n│ ❯ :Grep pattern='a b' --result found/)
})

test('a pasted newline does not send the line', async () => {
  const terminal = await playWith(PASSES)
  terminal.type('\x1b[200~!first\rsecond\x1b[201~')
  await terminal.sees(/❯ !first +│\n│ {3}second/)
  expect(terminal.text).not.toContain('● Bash')
})

test('a permission question decides the call', async () => {
  const asks = {
    hookEventName: 'PreToolUse',
    permissionDecision: 'ask',
    permissionDecisionReason: 'Are you sure?',
  }
  const terminal = await playWith({ hooks: { PreToolUse: commands(prints({ hookSpecificOutput: asks })) } })
  terminal.enter(':Bash command=deploy --result shipped')
  await terminal.sees(/Allow this call\?.*Are you sure\?.*1\. Yes/s)
  terminal.type(KEYS.down, KEYS.enter)
  await terminal.sees('✗ tool.call')
  expect(terminal.text).not.toContain('shipped')
  terminal.type(KEYS.up, KEYS.enter)
  await terminal.sees('1. Yes')
  terminal.type('1')
  await terminal.sees('└ shipped')
})

test('tools are stood in for', async () => {
  const terminal = await playWith(PASSES)
  terminal.enter('!touch made')
  await terminal.sees('(no output)')
  expect(existsSync(join(terminal.root, 'made'))).toBe(false)
})

test('--real-tools runs them, and Escape interrupts one', async () => {
  const terminal = await playWith(PASSES, { args: ['--real-tools'] })
  terminal.enter(':Write file_path=notes/a.txt content=teh')
  await terminal.sees('Wrote')
  terminal.enter(':Edit file_path=notes/a.txt')
  await terminal.sees(/Wrote.*Wrote/s)
  expect(readFileSync(join(terminal.root, 'notes/a.txt'), 'utf8')).toBe('the')
  terminal.enter('!cat notes/a.txt; exit 3')
  await terminal.sees(/Exit code 3 .*\n│ +the/)
  terminal.enter('!sleep 600')
  await terminal.sees(/● Bash sleep 600.*esc interrupt/s)
  terminal.type(KEYS.escape)
  await terminal.sees('Interrupted.')
})

test('keys are heard during a flood of dispatches, of which only the latest are kept', async () => {
  const terminal = await playWith(PASSES)
  terminal.enter(':repeat 9999999 !ls')
  await terminal.sees(/Dispatches {2}(?:[6-9]\d\d|\d+,\d+) /)
  terminal.type('still here')
  await terminal.sees('❯ still here')
  terminal.type(KEYS.escape)
  await terminal.sees('Interrupted.')
  terminal.type(KEYS.tab, '\x1b[H')
  await terminal.sees(/↓ 49\d /)
})

test('mods can take keys and rewrite edits of the prompt', async () => {
  const terminal = await playWith({
    register: on => {
      on('ui.key', { key: 'x' }, () => ({}))
      on('prompt.edit', (_$, e, next) => next({ ...e, inputText: e.inputText.toUpperCase() }))
    },
  })
  terminal.type('axc', KEYS.left, 'b')
  await terminal.sees('❯ ABC ')
})
