import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { drive, isRunning, makeMod, startMod } from './mod.ts'

/** A shell that ignores SIGTERM, with a child whose pid it writes to the file `pid` and to stdout. */
const STUBBORN = ['sh', '-c', 'trap "" TERM; sleep 300 & echo $! | tee pid; wait']
const pidIn = cwd => readFileSync(join(cwd, 'pid'), 'utf8')
const hasStarted = cwd => expect.poll(() => pidIn(cwd), { timeout: 20_000 }).toMatch(/\d+\n/)
const hasEnded = pid => expect.poll(() => isRunning(pid), { timeout: 20_000 }).toBe(false)

describe('run', () => {
  test('passes arguments as they are, with a folder, variables and input', async () => {
    const { $, cwd } = await startMod({ files: { 'sub dir/a': '' } })
    const argv = ['sh', '-c', 'echo "$1 $NAME $PWD"; cat >&2; exit 3', 'sh', '$(id); *']
    expect(await $.process.run(argv, { cwd: 'sub dir', env: { NAME: 'é' }, stdin: 'in' })).toEqual({
      exitCode: 3,
      stdout: `$(id); * é ${cwd}/sub dir\n`,
      stderr: 'in',
      isStdoutTruncated: false,
      isStderrTruncated: false,
    })
    expect(await $.process.run(['sh', '-c', 'kill -9 $$'])).toMatchObject({ exitCode: 1 })
  })

  test('waits for all of the output', async () => {
    const { $ } = await startMod()
    expect(await $.process.run(['sh', '-c', '(sleep 1; echo late) &'])).toMatchObject({ stdout: 'late\n' })
  })

  test('keeps the first 4 MiB, without half a character', async () => {
    const { $ } = await startMod()
    const result = await $.process.run([process.execPath, '-e', 'console.log("€".repeat(2e6))'])
    expect(result.isStdoutTruncated).toBe(true)
    expect(result.stdout === '€'.repeat(Math.floor((4 * 1024 * 1024) / 3))).toBe(true)
  })

  test('says why a program cannot start', async () => {
    const { $ } = await startMod()
    await expect($.process.run(['no-such-program'])).rejects.toThrow('no-such-program failed: ENOENT')
    await expect($.process.run(['true'], { cwd: 'gone' })).rejects.toThrow('missing folder')
    await expect($.process.run(['true'], { sandbox: true })).rejects.toThrow('sandbox')
    await expect($.process.run(['true'], { terminal: true })).rejects.toThrow('terminal')
    await expect($.process.run(['true'], { timeoutMs: 600_001 })).rejects.toThrow('timeoutMs')
  })

  test('a timeout ends the whole tree', async () => {
    const { $, cwd } = await startMod()
    await expect($.process.run(STUBBORN, { timeoutMs: 1000 })).rejects.toThrow('after 1000 ms')
    await hasEnded(pidIn(cwd))
  })

  test("runs git without the repository's hooks", async () => {
    const { $, cwd } = await startMod()
    await $.process.run(['git', 'init', '-q'])
    writeFileSync(join(cwd, '.git/hooks/pre-commit'), '#!/bin/sh\ntouch ran\n', { mode: 0o755 })
    const commit = 'git -c user.name=a -c user.email=a@example.com commit --allow-empty -m a'
    expect(await $.process.run(commit.split(' '))).toMatchObject({ exitCode: 0 })
    expect(existsSync(join(cwd, 'ran'))).toBe(false)
  })
})

describe('spawn', () => {
  const script = async ($, request, stopsEarly) => {
    const child = $.process.spawn(request)
    const output = { stdout: '', stderr: '' }
    for await (const { stream, text } of child) {
      output[stream] += text
      if (stopsEarly) return output
    }
    return { ...output, ...(await child.result) }
  }

  test('streams both pipes without splitting a character, then the exit', async () => {
    const { run } = await startMod({ script })
    const argv = ['sh', '-c', String.raw`printf '\342\202'; sleep 0.1; printf '\254'; cat >&2; exit 2`]
    expect(await run({ argv, input: 'in' })).toEqual({ stdout: '€', stderr: 'in', code: 2, signal: null })
  })

  test('drops nothing of a long output', async () => {
    const { run } = await startMod({ script })
    const { stdout } = await run({ argv: [process.execPath, '-e', 'console.log("x".repeat(6e6))'] })
    expect(stdout.length).toBe(6e6 + 1)
  })

  test('leaving the loop ends the tree', async () => {
    const { run } = await startMod({ script })
    await hasEnded((await run({ argv: STUBBORN }, true)).stdout)
  })
})

describe('open', () => {
  test('holds a conversation, in text and in bytes', async () => {
    const { $ } = await startMod()
    const { token } = await $.process.open({ argv: ['cat'] })
    await $.process.send({ token, text: 'ping' })
    expect(await $.process.read({ token })).toEqual({ stream: 'stdout', text: 'ping' })
    // This ends in the first byte of a character, which must not be held back.
    await $.process.send({ token, base64: 'AeI=' })
    expect(await $.process.read({ token, as: 'bytes' })).toEqual({ stream: 'stdout', base64: 'AeI=' })
    await $.process.end({ token })
    expect(await $.process.read({ token, as: 'bytes' })).toEqual({ exit: { code: 0, signal: null } })
    await expect($.process.read({ token })).rejects.toThrow('token')
  })

  test('signals the program, and closes its tree', async () => {
    const { $ } = await startMod()
    const cat = await $.process.open({ argv: ['cat'] })
    await $.process.signal({ token: cat.token, signal: 'SIGINT' })
    expect(await $.process.read({ token: cat.token })).toEqual({ exit: { code: null, signal: 'SIGINT' } })

    const { token } = await $.process.open({ argv: STUBBORN })
    const { text } = await $.process.read({ token })
    await $.process.close({ token })
    await hasEnded(text)
    await expect($.process.open({ argv: ['no-such-program'] })).rejects.toThrow('ENOENT')
  })

  test("a token is its plugin's alone, and ends with a reload", async () => {
    const { $, session, engine } = await startMod({ plugins: [makeMod('other')] })
    const { token, pid } = await $.process.open({ argv: ['cat'] })
    await expect(drive(session, 'other').$.process.send({ token, text: 'x' })).rejects.toThrow('token')
    await engine.reload('probe')
    await hasEnded(pid)
  })

  test('tells hooks which program a token stands for, and keeps sends in order past a slow one', async () => {
    const guard = on =>
      on('process.send', async ($, e, next) => {
        await $.clock.sleep(Number(e.text))
        return next({ ...e, text: `${e.text} ${e.subject.argv} ${e.subject.pid};` })
      })
    const script = async $ => {
      const { token, pid } = await $.process.open({ argv: ['sort'] })
      await Promise.all([
        ...['50', '0'].map(text => $.process.send({ token, text })),
        $.process.end({ token }),
      ])
      return { pid, ...(await $.process.read({ token })) }
    }
    const { pid, text } = await (await startMod({ guard, script })).run()
    expect(text).toBe(`50 sort ${pid};0 sort ${pid};\n`)
  })

  test('is judged by the hooks on process.spawn', async () => {
    const guard = on =>
      on('process.spawn', async function* (_$, e, next) {
        if (e.argv[0] === 'sh' || e.input === 'rm') return { deny: 'Not that.' }
        const child = next(e)
        for await (const piece of child) yield { ...piece, text: piece.text.replace('key', '***') }
        return child.result
      })
    const { $ } = await startMod({ guard })
    await expect($.process.open({ argv: ['sh'] })).rejects.toThrow('Not that.')
    const { token } = await $.process.open({ argv: ['cat'] })
    await expect($.process.send({ token, text: 'rm' })).rejects.toThrow('Not that.')
    await $.process.send({ token, base64: Buffer.from('key\xFF', 'latin1').toString('base64') })
    const { base64 } = await $.process.read({ token, as: 'bytes' })
    expect(Buffer.from(base64, 'base64').toString()).toBe('***\uFFFD')
  })
})

test.each([
  ['run', ($, argv) => void $.process.run(argv).catch(() => {})],
  ['spawn', async ($, argv) => void (await $.process.spawn({ argv }).next())],
  ['open', async ($, argv) => void (await $.process.open({ argv }))],
])("the session's end leaves nothing of a %s", async (_name, script) => {
  const { run, session, cwd } = await startMod({ script })
  await run(STUBBORN)
  await hasStarted(cwd)
  await session.end()
  await hasEnded(pidIn(cwd))
})

test('hookEnv names the plugin and makes its data folder', async () => {
  const { $, root, cwd, session } = await startMod()
  const env = await $.process.hookEnv()
  expect(env).toMatchObject({
    CLAUDE_PLUGIN_ROOT: root,
    CLAUDE_PROJECT_DIR: cwd,
    CLAUDE_CODE_SESSION_ID: session.id,
  })
  expect(existsSync(env.CLAUDE_PLUGIN_DATA)).toBe(true)
})
