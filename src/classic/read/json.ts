import { isFields } from '../../events/data.ts'
import type { Finding } from '../finding.ts'
import { type ClassicOutcome, withoutGrants } from '../outcome.ts'
import type { Scene } from '../scene.ts'
import { applyFields, block, isMcpCall, stop } from './effects.ts'
import type { Output } from './output.ts'
import { RAN, type Reading } from './reading.ts'
import { droppedArguments } from './traps.ts'

/** BEL, and the OSC sequences that set a title or send a notification. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it is about
const SAFE_SEQUENCE = /\x1b\](?:0|1|2|9|99|777);\P{Cc}*(?:\x07|\x1b\\)|\x07/gu

/** Claude Code's own tools that answer with an object. */
const STRUCTURED_TOOLS = new Set([
  'Agent',
  'Bash',
  'Edit',
  'Glob',
  'Grep',
  'NotebookEdit',
  'Read',
  'WebFetch',
  'WebSearch',
  'Write',
])

/** Each rule applies one part of the output, and notes what had no effect. */
type Rule = (share: ClassicOutcome, output: Output, scene: Scene, findings: Finding[]) => ClassicOutcome

export function readJson(output: Output, scene: Scene): Reading {
  const findings: Finding[] = []
  const rules = [applyMessages, applyContinue, applyOldDecision, checkAllow, checkToolOutput]
  const share = rules.reduce(
    (sofar, rule) => rule(sofar, output, scene, findings),
    applyFields(scene, output.specific, RAN),
  )
  return { share, findings: [...findings, ...droppedArguments(share.updatedInput, scene)] }
}

const applyMessages: Rule = (share, { systemMessage, terminalSequence }, _scene, findings) => {
  const told = systemMessage ? { ...share, systemMessages: [systemMessage] } : share
  if (!terminalSequence) return told
  if (terminalSequence.replace(SAFE_SEQUENCE, '') === '')
    return { ...told, terminalSequences: [terminalSequence] }
  const why = 'its terminalSequence was dropped, since it is more than a title, a notification or a bell'
  findings.push({ code: 'output-ignored', why, fix: 'Send only BEL and OSC 0, 1, 2, 9, 99 or 777.' })
  return told
}

const applyContinue: Rule = (share, output, { row }, findings) => {
  if (output.continue !== false) return share
  if (row.block) return stop(share, output.stopReason ?? share.stopReason)
  findings.push({ code: 'output-ignored', why: '`continue: false` stops nothing at this event' })
  return share
}

/** The top-level `decision`. Within one object, a denial in either place wins. */
const applyOldDecision: Rule = (share, { decision, reason }, scene, findings) => {
  if (decision === 'approve' && scene.event === 'PreToolUse' && share.decision === null) {
    return { ...share, decision: 'allow', reason: reason ?? null }
  }
  if (decision !== 'block' || share.blocked) return share
  if (scene.row.block && scene.event !== 'PermissionRequest') return block(scene, share, reason)
  findings.push(blockIgnored('`decision: "block"`', scene))
  return share
}

const checkAllow: Rule = (share, _output, scene, findings) => {
  if (share.decision !== 'allow' || scene.whyNoAllow === undefined) return share
  findings.push({ code: 'allow-not-counted', why: `its allow does not count, because ${scene.whyNoAllow}` })
  return withoutAllow(share, scene)
}

const checkToolOutput: Rule = (share, { specific }, scene, findings) => {
  const { tool_name: tool, tool_response: response } = scene.stdin
  if (specific.updatedMCPToolOutput !== undefined && !isMcpCall(scene)) {
    const why = 'updatedMCPToolOutput is read only for an MCP tool'
    findings.push({
      code: 'output-ignored',
      why,
      fix: 'Use "updatedToolOutput", which is read for every tool.',
    })
  }
  const mustBeObject = STRUCTURED_TOOLS.has(String(tool)) && isFields(response)
  if (share.updatedOutput === null || !mustBeObject || isFields(share.updatedOutput)) return share
  findings.push({
    code: 'tool-output-wrong-shape',
    why: `its updatedToolOutput was discarded, since ${tool} answers with an object`,
  })
  return { ...share, updatedOutput: null }
}

export function withoutAllow(share: ClassicOutcome, { event }: Scene): ClassicOutcome {
  if (share.decision !== 'allow') return share
  // At PermissionRequest, a rewrite is a part of the allow.
  return { ...(event === 'PermissionRequest' ? withoutGrants(share) : share), decision: null, reason: null }
}

export function blockIgnored(means: string, { event }: Pick<Scene, 'event'>): Finding {
  if (event !== 'PermissionRequest')
    return { code: 'block-ignored', why: `${means} does nothing, since this event cannot be blocked` }
  const fix =
    'Print { "hookSpecificOutput": { "hookEventName": "PermissionRequest", "decision": { "behavior": "deny" } } }.'
  return { code: 'block-ignored', why: `${means} does not deny here; only \`decision.behavior\` does`, fix }
}
