import { expect, test } from 'vitest'
import { bash, command, fireAt } from './support.ts'

/** The rules, out of `rules`, whose handlers run for the call. */
async function selected(rules, input) {
  const { steps } = await fireAt(
    'PreToolUse',
    rules.map(rule => command('true', { if: rule })),
    { input },
  )
  return rules.filter((_, at) => steps[at].outcome !== 'unmatched')
}

const GIT = 'Bash(git *)'
const PUSH = 'Bash(git push)'
const RM = 'Bash(rm:*)'

test.each([
  ['git', [GIT]],
  ['git push', [GIT, PUSH]],
  ['"git"   pu\\sh 2>&1', [GIT, PUSH]],
  ['A=1 git push; (rm x)', [GIT, PUSH, RM]],
  ['ls\ngit push &', [GIT, PUSH]],
  ['timeout -s KILL 5 sudo -u bob env A=1 git push', [GIT, PUSH]],
  ['ls | xargs rm', [RM]],
  ['/usr/bin/env rm x', [RM]],
  ['setsid ionice -c3 strace -o log git push', [GIT, PUSH]],
  ['flock -w 5 lock git push', [GIT, PUSH]],
  ['flock lock echo git push', []],
  ['taskset 0x1 rm x', [RM]],
  ['watch -n 1 "git push"', [GIT, PUSH]],
  ['watch "ls; rm x"', [GIT, PUSH, RM]],
  ['if [ -f a ]; then git x; fi', [GIT]],
  ['while false; do ls; done', []],
  ['echo `date`', [PUSH]],
  ['A=$(rm x) ls', [PUSH, RM]],
  ['git $A', [GIT, PUSH]],
  ['echo $HOME', []],
  ['/usr/bin/git push', []],
  ['sh -c "git push"', []],
  ['sudo echo git push # rm x', []],
  ["cat <<'E'\nrm x\nE", []],
  ["cat <<'E' | sh\nrm x\nE", [GIT, PUSH, RM]],
  ['cat <<E\nhi\nE', [GIT, PUSH, RM]],
  ['for a in b; do ls; done', [GIT, PUSH, RM]],
  ['$A x', [GIT, PUSH, RM]],
  ['cat <(ls)', [GIT, PUSH, RM]],
  ['ls "', [GIT, PUSH, RM]],
])('the command %j', async (line, expected) => {
  expect(await selected([GIT, PUSH, RM], bash(line))).toEqual(expected)
})

test.each([
  ['nested', `${'echo $('.repeat(20_000)}rm x${')'.repeat(20_000)}`],
  ['long', `${'ls && '.repeat(50_000)}rm x`],
  ['wrapped', `${'sudo '.repeat(50_000)}rm x`],
])('a hugely %s command does not slip past a rule', async (_, line) => {
  expect(await selected([RM], bash(line))).toEqual([RM])
})

test('a pattern may be written with or without the quotes', async () => {
  const rules = ['Bash(git commit -m "a b")', 'Bash(git commit -m a b)']
  expect(await selected(rules, bash('git commit -m "a b"'))).toEqual(rules)
})

test.each([
  ['Bash(HUSKY=0 git *)', 'HUSKY=0 git commit'],
  ['Bash(*DROP TABLE*)', 'psql <<< "DROP TABLE users"'],
  ['Bash(*DROP TABLE*)', 'psql -c "DROP  TABLE users"'],
  ['Bash( git  push * )', 'git push'],
])('%s selects %s', async (rule, line) => {
  expect(await selected([rule, RM], bash(line))).toEqual([rule])
})

test('paths are matched as in a .gitignore, in any case', async () => {
  const hits = [
    '*.ts',
    '*.TS',
    'a',
    'a/',
    'src',
    './a/**',
    '/a/**',
    '*/x.ts',
    '**/src/**',
    '//**/x.ts',
    '(app)',
    '.cache',
  ]
  const misses = ['*.js', '*.{ts,js}', 'src/**', '/src/**', '~/a/**', '//a/**', 'app']
  const rules = patterns => patterns.map(pattern => `Write(${pattern})`)
  const input = { tool_name: 'Write', tool_input: { file_path: 'b/../a/(app)/.cache/src/x.ts' } }
  expect(await selected(rules([...hits, ...misses]), input)).toEqual(rules(hits))
})

test.each([
  [{ tool_name: 'Grep', tool_input: { pattern: 'key' } }, ['Grep(k*)'], ['Grep(x)']],
  [{ tool_name: 'Agent', tool_input: { subagent_type: 'Plan' } }, ['Task', 'Agent(*)'], ['Agent(Plan)']],
  [{ tool_name: 'mcp__lab__say', tool_input: {} }, ['mcp__lab__say', ''], ['mcp__lab', 'mcp__lab__*', '*']],
  [{ tool_name: 'Bash', tool_input: { cmd: 'ls' } }, [GIT], ['Edit']],
])('rules at %j', async (input, hits, misses) => {
  expect(await selected([...hits, ...misses], input)).toEqual(hits)
})
