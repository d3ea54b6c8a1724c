import { HOOKCHAIN, modFolder, raceCommands } from '../support.js'

const GUARD = "on('tool.call', { command: /rm -rf/ }, () => ({ deny: 'No.' }))"

const testFile = name => `import { expect, test } from 'claude-code/testing'

test('${name}', async ($, on) => {
  on('tool.call', () => ({ result: 'ran' }))
  expect(await $.tool.call({ tool: 'Bash', command: 'rm -rf ${name}' })).toEqual({ deny: 'No.' })
})
`

const libraryFile = at =>
  Array.from(
    { length: 12 },
    (
      _,
      part,
    ) => `export function step${part}(items: readonly { id: number; name: string }[], limit = ${at}): string[] {
  const kept = items.filter(item => item.id % ${part + 2} === 0 && item.id < limit)
  return kept.map(({ id, name }) => \`\${name}:\${id + ${part}}\`)
}
`,
  ).join('\n')

const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at)))

function tested(files, preamble = '', others = {}) {
  const tests = many(files, at => [`tests/t${at}.test.ts`, testFile(`t${at}`)])
  return modFolder('guard', `${preamble}\nexport const register = on => { ${GUARD} }`, {
    ...tests,
    ...others,
  })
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

  const library = many(200, at => [`hooks/lib/f${at}.ts`, libraryFile(at)])
  const imports = Object.keys(library).map((_, at) => `export * as f${at} from './lib/f${at}'`)
  const [ours, theirs] = await raceCommands(both(tested(1, imports.join('\n'), library)))
  yield { work: '`test`, a mod of 200 files', unit: 'ms', ours, theirs, target: 2 }
}
