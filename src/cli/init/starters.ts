/** A plugin's files, by path. */
export type Starter = Readonly<Record<string, string>>

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

const FORCE_PUSH = String.raw`const FORCE_PUSH = /\bgit\s+push\b.*\s(?:--force|-f)(?:\s|$)/`
const REASON = 'Do not force-push. Use --force-with-lease.'

const REGISTER = `${FORCE_PUSH}

/** @type {import('hookchain/mod').Register} */
export const register = on => {
  on('tool.call', { tool: 'Bash' }, (_$, e, next) => {
    if (FORCE_PUSH.test(e.command)) return { deny: '${REASON}' }
    return next(e)
  })
    // Without this, a hook that throws is skipped and the command runs.
    .catch((_$, e, next) => (next.called ? next(e) : { deny: 'The command could not be checked.' }))
}
`

const GUARD = `import { json } from 'node:stream/consumers'

${FORCE_PUSH}

const event = await json(process.stdin)

if (FORCE_PUSH.test(event.tool_input.command)) {
  // Exit 2 blocks the call, and the model reads stderr. Exit 1 would let it through.
  console.error('${REASON}')
  process.exitCode = 2
}
`

const HANDLER = {
  type: 'command',
  command: 'node',
  args: ['${CLAUDE_PLUGIN_ROOT}/hooks/guard.mjs'],
  timeout: 10,
  onFailure: 'block',
}

const testFile = (refusal: string): string => `import { expect, test } from 'claude-code/testing'

test('refuses a force push', async $ => {
  const outcome = await $.tool.call({ tool: 'Bash', command: 'git push --force origin main' })
  expect(outcome).toMatchObject({ ${refusal}: expect.stringContaining('Do not force-push') })
})

test('lets other commands run', async ($, on) => {
  on('tool.call', () => ({ result: 'ran' })) // stands in for the tool
  const outcome = await $.tool.call({ tool: 'Bash', command: 'git push --force-with-lease' })
  expect(outcome).toMatchObject({ result: 'ran' })
})
`

const KIT_TYPES = `// Gives an editor the types of the test kit, once hookchain is installed here.
declare module 'claude-code/testing' {
  export * from 'hookchain/testing'
}
`

const COMPILER_OPTIONS = {
  target: 'es2023',
  module: 'preserve',
  strict: true,
  checkJs: true,
  skipLibCheck: true,
  noEmit: true,
}

function common(name: string, typed: readonly string[]): Starter {
  const description = 'Refuses force pushes.'
  return {
    '.claude-plugin/plugin.json': json({
      name,
      version: '0.1.0',
      description,
      author: { name: `The authors of ${name}` },
    }),
    'tests/kit.d.ts': KIT_TYPES,
    'tsconfig.json': json({ compilerOptions: COMPILER_OPTIONS, include: typed }),
  }
}

export function modStarter(name: string): Starter {
  return {
    ...common(name, ['hooks', 'tests']),
    'hooks/hooks.json': json({ modules: ['./register.js'] }),
    'hooks/register.js': REGISTER,
    'tests/guard.test.ts': testFile('deny'),
  }
}

export function classicStarter(name: string): Starter {
  return {
    ...common(name, ['tests']),
    'hooks/hooks.json': json({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [HANDLER] }] } }),
    'hooks/guard.mjs': GUARD,
    'tests/guard.test.ts': testFile('isError: true, text'),
  }
}
