import type { ModelHandler } from '../../config/types.ts'
import { isFields, messageOf } from '../../events/data.ts'
import type { ContentBlock, ModelMessage, ModelTool } from '../../events/model.ts'
import type { AgentTool } from '../options.ts'
import { fillPrompt, ROLE, RULING_SCHEMA, toRuling, withModel } from './judging.ts'
import { readOnlyTools } from './read-only-tools.ts'
import { failure, type Reply } from './reply.ts'
import type { Task } from './task.ts'

const MOST_TURNS = 50
const LONGEST_RESULT = 50_000

const ANSWER: ModelTool = {
  name: 'StructuredOutput',
  description: 'Gives your verdict and ends the check.',
  inputSchema: RULING_SCHEMA,
}
const HOW_TO_ANSWER = `Give your verdict by calling ${ANSWER.name}, with "ok" as true or false.`

export function runAgent(handler: ModelHandler, task: Task): Promise<Reply> {
  return withModel(task, async model => {
    const { signal } = task.job
    const offered = [...toolsOf(task), ...(task.resources.options.agentTools ?? [])]
    const tools = new Map(offered.map(tool => [tool.name, tool]))
    const request = {
      model: handler.model,
      system: `${ROLE} Look at what you need with the tools. The working folder is ${task.cwd}. ${HOW_TO_ANSWER}`,
      tools: [...tools.values(), ANSWER].map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema,
      })),
      signal,
    }
    let messages: readonly ModelMessage[] = [{ role: 'user', content: fillPrompt(handler, task) }]
    for (let turn = 0; turn < MOST_TURNS && !signal.aborted; turn++) {
      const { content } = await model({ ...request, messages })
      const calls = content.filter(block => block.type === 'tool_use')
      const ruling = toRuling(calls.find(call => call.name === ANSWER.name)?.input)
      if (ruling) return ruling
      const results: ContentBlock[] = []
      for (const call of calls) results.push(await useTool(call, tools, signal))
      const said: ModelMessage[] = content.length > 0 ? [{ role: 'assistant', content }] : []
      messages = [
        ...messages,
        ...said,
        { role: 'user', content: results.length > 0 ? results : HOW_TO_ANSWER },
      ]
    }
    return failure('crashed', 'model-reply-unreadable', `the agent gave no verdict in ${MOST_TURNS} turns`)
  })
}

function toolsOf({ cwd, stdin, handler, resources }: Task): AgentTool[] {
  const places = [
    resources.options.projectDir,
    handler.source.root,
    stdin.transcript_path,
    stdin.agent_transcript_path,
  ]
  return readOnlyTools(cwd, places.filter(place => typeof place === 'string').filter(Boolean))
}

/** A tool that fails tells the model so, which may then try something else. */
async function useTool(
  { id, name, input }: ContentBlock,
  tools: ReadonlyMap<unknown, AgentTool>,
  signal: AbortSignal,
): Promise<ContentBlock> {
  const result = { type: 'tool_result', tool_use_id: id }
  try {
    signal.throwIfAborted()
    const tool = tools.get(name)
    if (!tool) throw new Error(name === ANSWER.name ? HOW_TO_ANSWER : `There is no tool named ${name}.`)
    const text = await tool.run(isFields(input) ? input : {}, signal)
    const cut = `${text.slice(0, LONGEST_RESULT).replace(/\p{Cs}$/u, '')}\n[Cut here. Ask for less.]`
    return { ...result, content: text.length > LONGEST_RESULT ? cut : text || 'Nothing.' }
  } catch (error) {
    return { ...result, content: messageOf(error), is_error: true }
  }
}
