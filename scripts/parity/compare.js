/** `pass` or `fail` by `file: test name`, from the lines that both engines print. */
export function readVerdicts(output) {
  const verdicts = new Map()
  let file = ''
  for (const line of output.split('\n')) {
    file = /^(\S.*\.test\.tsx?):$/.exec(line)?.[1] ?? file
    const [, verdict, name] = /^\((pass|fail)\) (.*?)(?: \[[\d.]+m?s\])?$/.exec(line) ?? []
    if (!verdict) continue
    let key = `${file}: ${name}`
    while (verdicts.has(key)) key += ' (again)'
    verdicts.set(key, verdict)
  }
  return verdicts
}

/**
 * A sentence for each test on which the engines do not stand as they should.
 * They should agree, but on a deliberate difference hookchain should pass and the reference should not.
 */
export function disagreements(ours, theirs, { isDeliberate }) {
  const names = new Set([...ours.keys(), ...theirs.keys()])
  if (names.size === 0) return ['Neither engine ran a test.']
  return [...names].flatMap(name => {
    const [here, there] = [ours, theirs].map(verdicts => verdicts.get(name) ?? 'not run')
    const isExpected = isDeliberate ? here === 'pass' && there !== 'pass' : here === there
    return isExpected ? [] : [`${name} (hookchain: ${here}, Claude Code: ${there})`]
  })
}
