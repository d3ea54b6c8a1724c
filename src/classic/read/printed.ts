// The table of exit codes against stdout. The other handler types' text is read as if printed with exit 0.
import { resolve } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { excerpt, type Finding, withDetail } from '../finding.ts'
import type { Fault, Printed } from '../handlers/reply.ts'
import type { ClassicOutcome } from '../outcome.ts'
import { isStop, type Scene } from '../scene.ts'
import { block } from './effects.ts'
import { blockIgnored, readJson, withoutAllow } from './json.ts'
import { checkOutput } from './output.ts'
import { failureBlocks, labelOf, RAN, type Reading, readFailure } from './reading.ts'
import { readStdout } from './stdout.ts'
import { hiddenFailures, unreadKeys, unreadText } from './traps.ts'

/** What `sh` and `python` say, with exit 2, when the script is not there. */
const MISSING_FILE = /no such file/i

type Body =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'json'; readonly reading: Reading }
  | { readonly kind: 'invalid'; readonly finding: Finding }

export function readPrinted(printed: Printed, scene: Scene): Reading {
  const body = readBody(printed.stdout, scene)
  const read = printed.exit === 0 ? readSuccess : printed.exit === 2 ? readExitTwo : readOtherExit
  const { findings, ...meaning } = read(body, printed, scene)
  const reading = { ...meaning, findings: [...findings, ...hiddenFailures(printed)] }
  return printed.isCutShort ? distrust(reading, scene) : reading
}

function readBody(stdout: string, scene: Scene): Body {
  const body = readStdout(stdout)
  if (body.kind !== 'json') return body
  const checked = checkOutput(body.fields, scene)
  if ('finding' in checked) return { kind: 'invalid', finding: checked.finding }
  const { share, findings } = readJson(checked.output, scene)
  return { kind: 'json', reading: { share, findings: [...findings, ...unreadKeys(body.fields, scene)] } }
}

function readSuccess(body: Body, { stderr }: Printed, scene: Scene): Reading {
  if (body.kind === 'invalid') return readFailure({ how: 'crashed', finding: body.finding }, scene)
  const reading =
    body.kind === 'json'
      ? body.reading
      : { share: readText(body.text, scene), findings: [...unreadText(body.text, stderr, scene)] }
  if (scene.row.text !== 'path' || reading.share.worktreePath !== null || reading.share.blocked)
    return reading
  return readFailure(
    { how: 'crashed', finding: { code: 'worktree-path-missing', why: 'it gave no path' } },
    scene,
  )
}

function readText(text: string, { row, cwd }: Scene): ClassicOutcome {
  if (!text || !row.text) return RAN
  if (row.text !== 'path') return { ...RAN, [row.text]: [text] }
  const path = stripVTControlCharacters(text).trim().split('\n').at(-1)?.trim()
  return path ? { ...RAN, worktreePath: resolve(cwd, path) } : RAN
}

function readExitTwo(body: Body, { stderr }: Printed, scene: Scene): Reading {
  const { share, findings } =
    body.kind === 'json'
      ? body.reading
      : { share: RAN, findings: body.kind === 'invalid' ? [body.finding] : [] }
  const isScriptMissing = body.kind === 'text' && !body.text && MISSING_FILE.test(stderr)
  if (isScriptMissing && (!scene.row.block || wouldTrapTheAgent(scene))) {
    const finding: Finding = {
      code: 'command-not-found',
      why: withDetail('its script was not found', stderr),
    }
    return readFailure({ how: 'did-not-start', finding }, scene)
  }
  if (!scene.row.block) {
    const ignored = blockIgnored('exit 2', scene)
    return readFailure(
      { how: 'crashed', finding: { ...ignored, why: withDetail(ignored.why, stderr) } },
      scene,
      share,
    )
  }
  if (share.blocked) return { share, findings }
  if (scene.event === 'PermissionRequest') {
    return { share: withoutAllow(share, scene), findings: [...findings, blockIgnored('exit 2', scene)] }
  }
  const blocked = block(scene, share, `[${labelOf(scene)}]: ${stderr.trim() || 'No stderr output'}`)
  const accident: Finding = {
    code: 'blocked-by-missing-file',
    why: 'the exit 2 seems to come from a missing file',
  }
  return { share: blocked, findings: isScriptMissing ? [...findings, accident] : findings }
}

/** Where a deleted script would keep the agent working for ever, or lock the person out. */
function wouldTrapTheAgent({ event, handler }: Scene): boolean {
  return (
    isStop(event) ||
    event === 'TaskCompleted' ||
    (event === 'UserPromptSubmit' && handler.source.kind === 'plugin')
  )
}

function readOtherExit(body: Body, printed: Printed, scene: Scene): Reading {
  const failure = describeExit(printed, scene)
  if (body.kind !== 'json') return readFailure(failure, scene)
  // Valid JSON decides whatever the exit code, which then matters only to a handler that fails closed.
  const { share, findings } = body.reading
  if (share.blocked) return body.reading
  if (failureBlocks(scene, failure.how)) return readFailure(failure, scene, share)
  return { share, findings: [...findings, { ...failure.finding, code: 'exit-ignored' }] }
}

function describeExit({ exit, stderr }: Printed, scene: Scene): Fault {
  if (exit === 126 || exit === 127) {
    const why = withDetail(
      exit === 127 ? 'its command was not found' : 'its command could not be run',
      stderr,
    )
    return {
      how: 'did-not-start',
      finding: { code: exit === 127 ? 'command-not-found' : 'command-not-executable', why },
    }
  }
  const twoWouldBlock =
    scene.row.block && scene.event !== 'PermissionRequest' && !failureBlocks(scene, 'crashed')
  if (typeof exit === 'number' && twoWouldBlock) {
    const said = stderr.trim() && ` (stderr: ${excerpt(stderr)})`
    return {
      how: 'crashed',
      finding: { code: 'exit-does-not-block', why: `exit ${exit} does not block; exit 2 does${said}` },
    }
  }
  const why = withDetail(typeof exit === 'number' ? `it exited ${exit}` : `it was ended by ${exit}`, stderr)
  return { how: 'crashed', finding: { code: 'handler-crashed', why } }
}

/** What still holds the pipes might have gone on to write a denial. */
function distrust(reading: Reading, scene: Scene): Reading {
  const why = 'a process that it started kept its output open, so reading stopped early'
  const isLostAllow = scene.event === 'PreToolUse' && reading.share.decision === 'allow'
  const share = isLostAllow
    ? block(scene, reading.share, `[${labelOf(scene)}]: Its allow cannot be trusted: ${why}`)
    : reading.share
  return { ...reading, share, findings: [...reading.findings, { code: 'pipes-held', why }] }
}
