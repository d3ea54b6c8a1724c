import type { Finding } from '../finding.ts'
import type { Reply } from '../handlers/reply.ts'
import type { BackgroundResult } from '../options.ts'
import type { Scene } from '../scene.ts'
import { fitForModel } from './overflow.ts'
import { readPrinted } from './printed.ts'
import { RAN } from './reading.ts'

/** A background handler decides nothing. It can only leave text for the model, or wake it. */
export function readBackground(
  reply: Reply,
  scene: Scene,
  dataDir: string,
): BackgroundResult & { readonly findings: readonly Finding[] } {
  const { handler } = scene
  const { plugin } = handler
  if (reply.kind !== 'printed')
    return { plugin, context: [], findings: reply.kind === 'failure' ? [reply.finding] : [] }
  if (reply.exit === 2 && handler.type === 'command' && handler.asyncRewake) {
    const reason = reply.stderr.trim() || reply.stdout.trim() || 'A background hook exited 2 with no output.'
    const { share, findings } = fitForModel({ share: { ...RAN, reason }, findings: [] }, dataDir)
    return { plugin, context: [], wake: share.reason ?? reason, findings }
  }
  const { share, findings } = fitForModel(readPrinted(reply, { ...scene, failsClosed: false }), dataDir)
  const triedToDecide =
    share.blocked || share.decision !== null || share.updatedInput !== null || !share.continue
  const lost: Finding = {
    code: 'background-cannot-decide',
    why: 'it ran in the background, so its decision came too late',
  }
  return {
    plugin,
    context: [...share.context, ...share.systemMessages],
    findings: triedToDecide ? [...findings, lost] : findings,
  }
}
