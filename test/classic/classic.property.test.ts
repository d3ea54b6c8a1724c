import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { toStep } from '../../src/classic/account.ts'
import { fromModResult, mergeOutcomes, NO_OUTCOME, toModResult } from '../../src/classic/index.ts'
import { fitsWildcard } from '../../src/classic/patterns.ts'
import { judge } from '../../src/classic/read/judge.ts'
import { embeddedObject } from '../../src/classic/read/stdout.ts'
import { analyse, fitsCommand } from '../../src/classic/select/bash-rule.ts'
import { testMatcher } from '../../src/classic/select/matcher.ts'
import { fitsPath } from '../../src/classic/select/path-rule.ts'
import { CLASSIC_EVENTS } from '../../src/events/classic/table.ts'
import { shapeError } from '../../src/events/shape.ts'

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 7, numRuns: 500 })
const textOf = (pieces, maxLength = 8) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map(all => all.join(''))

describe('matchers', () => {
  const name = textOf(['a', 'B', '_', '-'], 3).filter(Boolean)
  const selects = (matcher, value) => testMatcher(matcher, { field: 'source' }, value).kind === 'hit'

  test('a list selects exactly its names', () => {
    holds(
      fc.array(name, { minLength: 1 }),
      fc.constantFrom('|', ',', ' | ', ', '),
      name,
      (names, separator, value) => {
        expect(selects(names.join(separator), value)).toBe(names.includes(value))
      },
    )
  })

  test('anything else acts as a regular expression, and an invalid one selects nothing', () => {
    holds(textOf([...'aB()[]*+?|^$\\']), name, (tail, value) => {
      let expected = false
      try {
        expected = new RegExp(`.?${tail}`).test(value)
      } catch {}
      expect(selects(`.?${tail}`, value)).toBe(expected)
    })
  })

  test('a wildcard agrees with its regular expression', () => {
    holds(textOf([...'ab*']), textOf([...'ab\n']), (pattern, text) => {
      expect(fitsWildcard(pattern, text)).toBe(
        new RegExp(`^${pattern.replaceAll('*', '.*')}$`, 's').test(text),
      )
    })
  })
})

describe('if rules', () => {
  const around = fc.constantFrom(
    line => `ls && ${line}`,
    line => `${line} | wc`,
    line => `ls\n${line}`,
    line => `( ${line} )`,
    line => `{ ${line}; }`,
    line => `echo "$( ${line} )"`,
    line => `echo \${A:-$( ${line} )}`,
    line => `echo $(( $( ${line} ) + 1 ))`,
    line => `A=$( ${line} )`,
    line => `ls > $( ${line} )`,
    line => `[[ -n $( ${line} ) ]]`,
    line => `if ${line}; then ls; fi`,
    line => `while ls; do ${line}; done`,
  )
  const removal = fc.constantFrom(
    'rm x',
    'A=1 rm x',
    'sudo -n rm x',
    '"rm" x',
    'r\\m x',
    "$'\\x72m' x",
    '! rm x',
    'time rm x',
    '/usr/bin/env rm x',
    'flock lock rm x',
  )

  test('a command is found however it is nested', () => {
    holds(removal, fc.array(around, { maxLength: 4 }), (inner, layers) => {
      expect(fitsCommand('rm *', analyse(layers.reduce((line, wrap) => wrap(line), inner)))).toBe(true)
    })
  })

  test('quoted text is never a command', () => {
    holds(textOf(['rm x', ';', '$(', ')', '`', '\n', '&&', '"', '\\']), text => {
      expect(fitsCommand('rm *', analyse(`echo '${text}'`))).toBe(false)
    })
  })

  test('no text after a command hides it', () => {
    holds(textOf([...'\'"`$(){}<>|&;#\\\n a', '<<', 'fi', 'do'], 12), text => {
      expect(fitsCommand('rm *', analyse(`rm x\n${text}`))).toBe(true)
    })
  })

  test("a folder's rule covers what is in it and nothing beside it", () => {
    const segment = fc.constantFrom('a', 'b c', '.d', '(e)', 'f+', 'é', '$g')
    const folders = { cwd: '/work', project: '/work', home: '/home' }
    holds(segment, segment, fc.array(segment, { maxLength: 3 }), (ruled, folder, rest) => {
      expect(fitsPath(`/${ruled}/**`, [folder, ...rest, 'x'].join('/'), folders)).toBe(ruled === folder)
    })
  })
})

describe('reading and folding', () => {
  const maybe = fields => fc.record(fields, { requiredKeys: [] })
  const word = fc.constantFrom('one', 'two')
  const outputFor = event =>
    maybe({
      continue: fc.boolean(),
      decision: fc.constantFrom('block', 'approve'),
      reason: word,
      systemMessage: word,
      hookSpecificOutput: maybe({
        permissionDecision: fc.constantFrom('allow', 'deny', 'ask', 'defer'),
        permissionDecisionReason: word,
        updatedInput: fc.record({ command: word }),
        additionalContext: word,
        decision: fc.record({ behavior: fc.constantFrom('allow', 'deny') }),
        action: fc.constantFrom('accept', 'decline', 'cancel'),
        worktreePath: word,
      }).map(fields => ({ ...fields, hookEventName: event })),
    }).map(output => JSON.stringify(output))
  const stdoutFor = event =>
    fc.oneof({ arbitrary: outputFor(event), weight: 3 }, fc.json(), textOf([...'{}"\n:a\u001b']))
  const exit = fc.constantFrom(0, 0, 1, 2, 127, 'SIGKILL')
  const anyRun = fc
    .constantFrom(...Object.keys(CLASSIC_EVENTS))
    .chain(event => fc.tuple(fc.constant(event), stdoutFor(event), exit))

  function read([event, stdout, code], fields) {
    const row = CLASSIC_EVENTS[event]
    const handler = { type: 'command', command: 'check', event, source: { kind: 'flag' } }
    const scene = {
      event,
      row,
      stdin: row.example('/work'),
      cwd: '/work',
      handler,
      failsClosed: false,
      ...fields,
    }
    return judge({ kind: 'printed', exit: code, stdout, stderr: '', isCutShort: false }, scene, '')
  }

  test('a terminal sequence is passed on only if all its parts are titles, notifications and bells', () => {
    const osc = codes =>
      fc
        .tuple(fc.constantFrom(...codes), textOf([...'a;]é']), fc.constantFrom('\x07', '\x1b\\'))
        .map(([code, text, end]) => `\x1b]${code};${text}${end}`)
    const safe = fc
      .array(fc.oneof(osc([0, 2, 9, 777]), fc.constant('\x07')), { minLength: 1 })
      .map(all => all.join(''))
    const unsafe = fc.oneof(
      osc([8, 10, 52, 1337]),
      fc.constantFrom('\x1b[2J', '\x9b2J', 'a', '\x1b]0;\n\x07'),
    )
    const passed = terminalSequence =>
      read(['Stop', JSON.stringify({ terminalSequence }), 0]).share.terminalSequences
    holds(safe, unsafe, safe, (before, other, after) => {
      expect(passed(before + after)).toEqual([before + after])
      expect(passed(before + other + after)).toBeUndefined()
    })
  })

  test("a model's verdict is found in whatever prose or fence surrounds it", () => {
    const prose = textOf(['Sure. ', '```json', '\n', '"', '[', ':'])
    holds(prose, fc.record({ ok: fc.boolean(), reason: fc.string() }), prose, (before, verdict, after) => {
      expect(embeddedObject(before + JSON.stringify(verdict) + after)).toEqual({ ...verdict })
    })
  })

  test('exit 2 denies a tool call whatever was printed', () => {
    holds(stdoutFor('PreToolUse'), stdout => {
      expect(read(['PreToolUse', stdout, 2]).share).toMatchObject({
        blocked: true,
        decision: 'deny',
        updatedInput: null,
      })
    })
  })

  test('a guard that fails closed never fails open', () => {
    holds(stdoutFor('PreToolUse'), exit, (stdout, code) => {
      const { share } = read(['PreToolUse', stdout, code], { failsClosed: true })
      expect(share.errors).toBe(0)
      expect(share.blocked || code === 0).toBe(true)
    })
  })

  test('every reply is explained in one printable line, and every error is reported', () => {
    holds(anyRun, run => {
      const account = read(run)
      expect(toStep(account, 0).why).toMatch(/^\P{Cc}+$/u)
      expect(account.findings.length).toBeGreaterThanOrEqual(account.share.errors)
    })
  })

  test('a mod that passes the result on changes nothing', () => {
    holds(anyRun, run => {
      const [event] = run
      const { share } = read(run)
      const result = toModResult(event, share)
      expect(shapeError(CLASSIC_EVENTS[event].result, result)).toBeUndefined()
      expect(fromModResult(event, result, share, { cwd: '/work' })).toEqual(share)
    })
  })

  test('the strongest decision wins in any order, and no context is lost', () => {
    holds(fc.array(outputFor('PreToolUse'), { maxLength: 5 }), outputs => {
      const shares = outputs.map(stdout => read(['PreToolUse', stdout, 0]).share)
      const strongest = ['deny', 'defer', 'ask', 'allow'].find(each =>
        shares.some(share => share.decision === each),
      )
      expect(shares.reduce(mergeOutcomes, NO_OUTCOME)).toMatchObject({
        ran: shares.length,
        decision: strongest ?? null,
        blocked: strongest === 'deny',
        context: shares.flatMap(share => share.context),
      })
    })
  })
})
