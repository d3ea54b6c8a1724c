import { type Fields, isFields } from '../../events/data.ts'
import type { Conversation } from '../conversation.ts'
import type { Flight } from '../flight.ts'
import type { ToolUse } from '../host.ts'
import { attempt } from './call.ts'
import { toolUseOf } from './envelope.ts'
import { askPerson, hostVerdict } from './permission.ts'
import { type Executor, Pipeline } from './pipeline.ts'
import { toModResult } from './settled.ts'

/** `$.ui.ask` is a call of this tool. */
const QUESTION_TOOL = 'AskUserQuestion'

/** The bottom of a `tool.call` that a mod raised. It takes the way of the model's calls, to `host.runTool`. */
export async function serveToolCall(
  conversation: Conversation,
  envelope: Fields,
  flight: Flight,
): Promise<Fields> {
  const use = toolUseOf(envelope)
  const execute: Executor['execute'] = (input, below) => runOwnCall(conversation, { ...use, input }, below)
  // Nobody is asked whether they may be asked.
  const ask = use.tool === QUESTION_TOOL ? (): boolean => true : conversation.host.ask
  const pipeline = new Pipeline(conversation, use, { execute, ask })
  const { result, isError, deny, defer } = await pipeline.callBeneathMods(use.input, flight)
  if (defer) return toModResult('tool.call', { defer })
  return toModResult('tool.call', deny === undefined ? { result, ...(isError && { isError }) } : { deny })
}

/** The bottom of a `$.tool.check`, which runs no classic hook. */
export function serveToolCheck(conversation: Conversation, { tool, input }: Fields, flight: Flight): unknown {
  return hostVerdict(conversation, { tool: String(tool), input: isFields(input) ? input : {} }, flight)
}

async function runOwnCall(
  conversation: Conversation,
  use: ToolUse,
  flight: Flight,
): ReturnType<Executor['execute']> {
  if (use.tool === QUESTION_TOOL) return { result: await answerQuestions(conversation, use.input, flight) }
  const { runTool } = conversation.host
  if (!runTool) throw new Error(`No hook answered the call of ${use.tool}, and the host has no \`runTool\`.`)
  return attempt(context => runTool(use, context), conversation.hostContext(flight))
}

async function answerQuestions(conversation: Conversation, input: Fields, flight: Flight): Promise<Fields> {
  const { ask } = conversation.host
  if (!ask) throw new Error('There is nobody to ask: the host has no `ask`.')
  const answers: [string, string][] = []
  for (const { question, options, header, multiSelect } of recordsIn(input.questions)) {
    const text = String(question)
    const labels = recordsIn(options).map(({ label }) => String(label))
    const title = typeof header === 'string' ? header : undefined
    const choice = {
      kind: 'choice',
      text,
      options: labels,
      header: title,
      multiSelect: multiSelect === true,
    } as const
    const answer = await askPerson(conversation, ask, choice, flight)
    if (typeof answer === 'string') answers.push([text, answer])
  }
  return { questions: input.questions, answers: Object.fromEntries(answers) }
}

function recordsIn(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isFields) : []
}
