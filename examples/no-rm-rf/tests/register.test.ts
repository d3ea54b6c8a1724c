import { expect, test } from 'claude-code/testing'

for (const command of ['rm -rf build', 'rm -f -R build', 'cd app && sudo /bin/rm --force --recursive .']) {
  test(`refuses ${command}`, async $ => {
    expect(await $.tool.call({ tool: 'Bash', command })).toEqual({ deny: 'No rm -rf here.' })
  })
}

for (const command of ['ls', 'rm -f notes.txt', 'rm notes.txt && grep -rf patterns .']) {
  test(`lets ${command} through`, async ($, on) => {
    on('tool.call', () => ({ result: 'ran' }))
    expect(await $.tool.call({ tool: 'Bash', command })).toMatchObject({ result: 'ran' })
  })
}
