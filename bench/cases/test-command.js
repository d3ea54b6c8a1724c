import { HOOKCHAIN, largeMod, many, modFolder, raceCommands } from '../support.js'

const GUARD = "on('tool.call', { command: /rm -rf/ }, () => ({ deny: 'No.' }))"

const testFile = name => `import { expect, test } from 'claude-code/testing'

test('${name}', async ($, on) => {
  on('tool.call', () => ({ result: 'ran' }))
  expect(await $.tool.call({ tool: 'Bash', command: 'rm -rf ${name}' })).toEqual({ deny: 'No.' })
})
`

function tested(files, makeMod = modFolder) {
  const tests = many(files, at => [`tests/t${at}.test.ts`, testFile(`t${at}`)])
  return makeMod('guard', `export const register = on => { ${GUARD} }`, tests)
}

const both = dir => [
  [...HOOKCHAIN, 'test', dir],
  ['claude', 'plugin', 'test', dir],
]

export default async function* () {
  for (const [files, target] of [
    [1, 1.5],
    [20, 5],
  ]) {
    const [ours, theirs] = await raceCommands(both(tested(files)))
    yield { work: `\`test\`, ${files} small file${files > 1 ? 's' : ''}`, unit: 'ms', ours, theirs, target }
  }

  const [ours, theirs] = await raceCommands(both(tested(1, largeMod)))
  yield { work: '`test`, a mod of 200 files', unit: 'ms', ours, theirs, target: 2 }
}
