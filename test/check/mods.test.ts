import { describe } from 'vitest'
import { mod, traps } from './support.ts'

const PASS = '($, e, next) => next(e)'
const CATCH = ".catch(($, e, next) => next.called ? next(e) : { deny: 'failed' })"
const on = (event, matcher, options) =>
  mod(`on('${event}', ${matcher ? `${matcher}, ` : ''}${PASS})`, options)
const hook = (body, event = 'tool.call', after = '') =>
  mod(`on('${event}', async ($, e, next) => {\n${body}\n})${after}`)
const bash = (body, after = '', options = {}) =>
  mod(`on('tool.call', { tool: 'Bash' }, async ($, e, next) => {\n${body}\n})${after}`, options)
const guard = (test, after, options) =>
  bash(`if (${test}) return { deny: 'no' }\nreturn next(e)`, after, options)

describe('loading', () =>
  traps([
    ['a misspelt event', 'invalid-registration', on('tool.cal'), on('tool.*')],
    ['a classic name without its prefix', 'invalid-registration', on('PreToolUse'), on('classic.PreToolUse')],
    [
      "another plugin's noun",
      'noun-unknown',
      on('ledger.add'),
      on('ledger.add', '', { manifest: { dependencies: ['ledger'] } }),
    ],
    [
      'the g flag',
      'invalid-registration',
      on('tool.call', '{ command: /rm/g }'),
      on('tool.call', '{ command: /rm/i }'),
    ],
    [
      'a string as the matcher',
      'invalid-registration',
      on('tool.call', "'Bash'"),
      on('tool.call', '{ tool: [String(1)] }'),
    ],
    [
      'a function in the matcher',
      'invalid-registration',
      on('tool.call', '{ command: c => !!c }'),
      on('tool.call', '{ ...Object(1) }'),
    ],
    [
      'a repeat',
      'invalid-registration',
      mod(`on('tool.call', ${PASS}); on('tool.call', ${PASS})`),
      mod(`on('tool.call', ${PASS}); on('tool.call', {}, ${PASS})`),
    ],
    [
      'a repeat by a loop',
      'invalid-registration',
      mod(`for (const a of [1, 2]) on('tool.call', ${PASS})`),
      mod(`for (const tool of ['a']) on('tool.call', { tool }, ${PASS})`),
    ],
    [
      'next.to in the user tier',
      'bypass-not-allowed',
      hook("return next.to(e, 'core')"),
      hook('return next(e)'),
    ],
    ['open telemetry', 'invalid-registration', on('telemetry.*'), on('telemetry.*', "{ to: 'collector' }")],
    [
      'an import from Node',
      'import-refused',
      mod('fs', { top: "import fs from 'node:fs'" }),
      mod('', { top: "import type { A } from 'node:fs'" }),
    ],
    [
      'on in a late hook',
      'hook-threw',
      hook(`on('turn.start', ${PASS})\nreturn next(e)`),
      hook(`on('turn.start', ${PASS})\nreturn next(e)`, 'session.start'),
    ],
  ]))

describe('matchers and e', () =>
  traps([
    [
      'an argument that the tool lacks, unlike a rare one',
      'matcher-never-matches',
      on('tool.call', "{ tool: 'Read', large: true }"),
      on('tool.call', "{ tool: 'Read', allow_large: true }"),
    ],
    [
      'a classic field',
      'matcher-never-matches',
      on('tool.call', "{ tool_name: 'Bash' }"),
      on('classic.PostToolUse', "{ tool_name: 'Bash' }"),
    ],
    [
      'nested arguments',
      'matcher-never-matches',
      on('tool.call', '{ input: { command: /rm/ } }'),
      on('tool.check', '{ input: { command: /rm/ } }'),
    ],
    [
      "another tool's argument",
      'matcher-never-matches',
      on('tool.call', "{ tool: 'Write', path: /env/ }"),
      on('tool.call', "{ tool: 'Grep', path: /env/ }"),
    ],
    [
      'prompt for text',
      'matcher-never-matches',
      on('prompt.submit', '{ prompt: /a/ }'),
      on('prompt.submit', '{ text: /a/ }'),
    ],
    [
      'wrong case',
      'matcher-never-matches',
      on('tool.call', "{ tool: 'bash' }"),
      on('tool.call', "{ tool: 'deploy' }"),
    ],
    [
      'a list as one string',
      'matcher-never-matches',
      on('tool.call', "{ tool: 'Edit|Write' }"),
      on('tool.call', "{ tool: ['Edit', 'Write'] }"),
    ],
    [
      'a glob',
      'matcher-never-matches',
      on('tool.call', "{ file_path: '*.env' }"),
      on('ui.press', "{ plugin: '*' }"),
    ],
    [
      'a slash in a command',
      'matcher-never-matches',
      on('command.run', "{ command: '/go' }"),
      on('command.run', "{ command: 'go' }"),
    ],
    [
      'a read of tool_input',
      'input-field-unknown',
      guard('e.tool_input?.command'),
      guard('e.command ?? e.tool_input?.command'),
    ],
    [
      'a comparison in the wrong case',
      'matcher-never-matches',
      hook("return e.tool === 'bash' ? { deny: 'no' } : next(e)"),
      hook("return e.tool === 'Bash' ? { deny: 'no' } : next(e)"),
    ],
    [
      'a write to e',
      'event-frozen',
      bash("e.command = 'ls'\nreturn next(e)"),
      bash("const copy = { ...e }\ncopy.command = 'ls'\nreturn next(copy)"),
    ],
    [
      'a push into e',
      'event-frozen',
      hook("e.context.push('a')\nreturn next(e)", 'prompt.submit'),
      hook("return next({ ...e, context: [...e.context, 'a'] })", 'prompt.submit'),
    ],
    ['next with nothing', 'hook-broke-contract', hook('return next()'), hook('return await next(e)')],
    [
      'next with a patch',
      'hook-broke-contract',
      bash("return next({ command: 'ls' })"),
      bash("return next({ ...e, command: 'ls' })"),
    ],
    [
      'a pinned field changed',
      'hook-broke-contract',
      bash("return next({ ...e, tool: 'Read' })"),
      bash('return next({ ...e, tool: e.tool })'),
    ],
  ]))

describe('results', () =>
  traps([
    [
      'a missing return',
      'hook-broke-contract',
      bash("if (e.command) return { deny: 'no' }"),
      bash("if (e.command) return { deny: 'no' }\nelse return next(e)"),
    ],
    [
      'next that is not returned',
      'hook-broke-contract',
      hook('await next(e)'),
      hook('try { return await next(e) } finally { $.ui.log("a") }'),
    ],
    [
      "another event's refusal",
      'hook-broke-contract',
      hook("return { deny: 'no' }", 'prompt.submit'),
      hook("return { drop: 'no' }", 'prompt.submit'),
    ],
    [
      'a classic decision',
      'hook-broke-contract',
      hook("return { decision: 'block' }", 'classic.Stop'),
      hook("return { block: 'no' }", 'classic.Stop'),
    ],
    ['deny: true', 'hook-broke-contract', hook('return { deny: true }'), hook('return { deny: String(1) }')],
    [
      'deny at tool.check',
      'hook-broke-contract',
      hook("return { deny: 'no' }", 'tool.check'),
      hook("return { ...(await next(e)), decision: 'deny' }", 'tool.check'),
    ],
    ['the event as the result', 'hook-broke-contract', hook('return e'), hook('return { result: e }')],
  ]))

describe('guards', () => {
  const READ = "(await $.fs.read('rules')).includes(e.command)"
  const logger =
    "on('tool.call', {}, async ($, e, next) => { await $.fs.write('log', e.tool); return next(e) })"
  const denier = "on('tool.call', { tool: 'Bash' }, () => ({ deny: 'no' }))"
  traps([
    ['a call that can fail', 'guard-fails-open', guard(READ), guard(READ, CATCH)],
    ['JSON.parse', 'guard-fails-open', guard('JSON.parse(e.command).a'), guard("e.command.includes('rm')")],
    [
      'a helper that can fail',
      'guard-fails-open',
      guard('await ask($)', '', { top: 'async function ask($) { return await $.store.get("a") }' }),
      guard('await ask($)', '', {
        top: 'async function ask($) { try { return await $.store.get("a") } catch { return true } }',
      }),
    ],
    [
      'a refusal that a helper builds',
      'guard-fails-open',
      bash(`return ${READ} ? refuse('no') : next(e)`, '', { top: 'const refuse = why => ({ deny: why })' }),
      bash(`return ${READ} ? answer('ok') : next(e)`, '', { top: 'const answer = result => ({ result })' }),
    ],
    [
      'a handler that gives nothing',
      'guard-fails-open',
      guard(READ, ".catch($ => { $.ui.log('a') })"),
      guard(READ, `.catch(${PASS})`),
    ],
    [
      'a throw to refuse',
      'guard-fails-open',
      bash("if (e.command) throw new Error('no')\nreturn next(e)"),
      bash("if (e.command) throw new Error('no')\nreturn next(e)", CATCH),
    ],
    [
      'a field that not every tool has',
      'guard-fails-open',
      hook("return e.command.includes('a') ? { deny: 'no' } : next(e)"),
      hook("return e.tool === 'Bash' && e.command.includes('a') ? { deny: 'no' } : next(e)"),
    ],
    [
      'a rewritten prompt that is returned',
      'result-lost',
      mod("on('prompt.submit', ($, e, next) => { if (!e.text) return next(e); return { ...e, text: 'a' } })"),
      mod("on('prompt.submit', async ($, e, next) => { await next(e); return { text: e.text } })"),
    ],
    [
      'a denial after next',
      'denial-after-next',
      bash("const r = await next(e)\nif (e.command) return { deny: 'no' }\nreturn r"),
      bash("const r = await next(e)\nif (r.text) return { deny: 'withheld' }\nreturn r"),
    ],
    [
      'a sibling that takes the guard with it',
      'differs-in-claude-code',
      mod(`${logger}\n${denier}`),
      mod(`${denier}\n${logger}`),
    ],
    [
      'a pattern with state',
      'pattern-keeps-state',
      guard('RM.test(e.command)', '', { top: 'const RM = /rm/g' }),
      guard('e.command.match(RM)', '', { top: 'const RM = /rm/g' }),
    ],
  ])
})

describe('the environment', () => {
  const using = (line, options) => bash(`${line}\nreturn next(e)`, '', options)
  const manifest = { userConfig: { max_calls: { type: 'number', title: 'Calls', description: 'The most.' } } }
  traps([
    [
      'a method from Node',
      'method-unknown',
      using("await $.fs.readFile('a')"),
      using("await $.fs.read('a')"),
    ],
    [
      'process',
      'global-absent',
      using('$.ui.log(process.env.A)'),
      using("if (typeof process === 'object') $.ui.log(process.title)"),
    ],
    [
      'fetch',
      'global-absent',
      using("await fetch('https://example.com')"),
      using('fetch()', { top: 'function fetch() {}' }),
    ],
    [
      'a call without await',
      'promise-not-awaited',
      using("if ($.fs.exists('a')) $.ui.log('a')"),
      using("const a = $.fs.exists('a')\nif (await a) $.ui.log('a')"),
    ],
    [
      'next without await',
      'promise-not-awaited',
      hook('const r = next(e)\nreturn { ...r }'),
      hook('const r = next(e)\nreturn r'),
    ],
    [
      'a sleep past the budget',
      'hook-timed-out',
      using('await $.clock.sleep(15_000)'),
      using('await $.clock.sleep(100)'),
    ],
    [
      'a misspelt option',
      'option-undeclared',
      using('$.ui.log(options.maxCalls)', { manifest }),
      using('$.ui.log(options.max_calls)', { manifest }),
    ],
  ])
})
