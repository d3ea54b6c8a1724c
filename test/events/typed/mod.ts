import type { Hook, Register } from 'hookchain/mod'

declare module 'hookchain/mod' {
  interface CustomEvents {
    'deploy.start': { input: { target: string }; result: { deny?: string } }
  }
  interface CustomNouns {
    counter: {
      add(input: { by: number }): Promise<number>
      count(input: { to: number }): AsyncGenerator<number, string>
    }
  }
  interface ToolInputs {
    Deploy: { replicas: number }
  }
}

export const names: Register = on => {
  on('prompt.submit', (_, e, next) => next({ ...e, text: e.text.trim() }))
  on('prompt.submit', () => ({ drop: 'no' }))
  on('session.cwd', () => ({ value: '/work' }))
  on('fs.write', (_, e, next) => (e.path.endsWith('.env') ? { deny: 'no' } : next(e)))
  on('classic.Stop', (_, e) => (e.stop_hook_active ? {} : { block: 'Run the tests.' }))
  on('engine.create', async (_, e, next) => ({ ...(await next(e)), extra: { ping: async () => 'pong' } }))
  // @ts-expect-error no such event
  on('tool.cal', () => ({ deny: 'no' }))
  // @ts-expect-error a prompt is refused with `drop`
  on('prompt.submit', () => ({ deny: 'no' }))
  // @ts-expect-error a call is answered with `{ value }`
  on('session.cwd', () => '/work')
  // @ts-expect-error a hook must answer
  on('turn.start', () => {})
  // @ts-expect-error the text is a string
  on('prompt.submit', (_, e, next) => next({ ...e, text: 5 }))
  on('prompt.submit', (_, e, next) => {
    // @ts-expect-error `e` is frozen
    e.text = ''
    return next(e)
  })
}

export const matchers: Register = on => {
  on('tool.call', { tool: 'Bash', command: /^rm/ }, (_, e, next) => next({ ...e, command: e.command.trim() }))
  on('tool.call', { tool: ['Edit', 'Write'] }, (_, e) => ({ deny: e.file_path }))
  on('tool.call', { tool: 'Deploy' }, (_, e) => ({ result: e.replicas + 1 }))
  on('tool.call', { tool: /^mcp__/ }, (_, e, next) => (e.query === 'x' ? { deny: e.tool } : next(e)))
  on('attribution.text', { kind: 'pr' }, (_, e) => ({ text: e.kind satisfies 'pr' }))
  on('prompt.submit', { origin: { kind: ['composer', 'sdk'] } }, (_, e, next) => next(e))
  // @ts-expect-error Read has no command
  on('tool.call', { tool: 'Read' }, (_, e) => ({ deny: e.command }))
  // @ts-expect-error not a kind of attribution
  on('attribution.text', { kind: 'email' }, () => ({ text: '' }))
  // @ts-expect-error not a field of the event
  on('prompt.submit', { prompt: /x/ }, () => ({ drop: 'no' }))
}

export const globs: Register = on => {
  on('*', (_, e, next) => next(e))
  on('fs.*', { path: /secret/ }, (_, e) => ({ deny: e.path }))
  on('!ui.*', ($, e, next) => {
    if (next.is('prompt.submit', e)) $.ui.log(e.text)
    // @ts-expect-error the negation leaves it out
    if (next.event === 'ui.render') $.ui.log('never')
    return next(e)
  })
}

export const streams: Register = on => {
  on('turn.step', async function* (_, e, next) {
    for await (const chunk of next(e))
      yield chunk.kind === 'text' ? { ...chunk, text: chunk.text.trim() } : chunk
  })
  on('process.spawn', async function* (_, e, next) {
    return yield* next({ ...e, argv: [...e.argv, '--quiet'] })
  })
  // @ts-expect-error a streaming event needs a generator
  on('process.spawn', async () => ({ deny: 'no' }))
}

const guard: Hook<'tool.call', { tool: 'Bash' }> = (_, e, next) => (e.command ? next(e) : { deny: 'Empty.' })

export const failures: Register = on => {
  on('tool.call', { tool: 'Bash' }, guard).catch((_, e, next) =>
    next.called ? next(e) : { deny: next.error.kind },
  )
  on('tool.check', () => ({ decision: 'ask' })).catch(() => undefined)
  // @ts-expect-error only a handler's `next` has `called`
  on('turn.start', (_, e, next) => (next.called ? e : e))
}

export const calls: Register = on => {
  on('deploy.start', async ($, e) => {
    const text: string = await $.fs.read(e.target)
    const { version } = await $.store.get('key', { isVersioned: true })
    await $.tool.register({ name: 'sum', description: 'Adds.' })
    // @ts-expect-error a command is a list of words
    await $.process.run('ls')
    return (await $.counter.add({ by: version })) > 1 ? { deny: text } : {}
  })
  on('counter.add', (_, e) => ({ value: e.by }))
  on('counter.count', async function* (_, e) {
    yield e.to
    return { value: 'done' }
  })
}
