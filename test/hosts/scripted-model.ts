import { json } from 'node:stream/consumers'
import { serve } from '../support/server.ts'

/**
 * A stand-in model that speaks Responses, Chat Completions and Gemini, whichever the path asks for. It gives one
 * step to each request that offers tools, and "Done." after the last. A step is a text, `{ tool, input }`, a list
 * of those for parallel calls, or a function that gives one. A string as `input` is a free-form call.
 * `requests` holds the bodies that offered tools. Others, such as a request for a title, get "Done." too.
 */
export async function startScriptedModel(steps) {
  const requests = []
  const url = await serve(async (request, response) => {
    const [, reply] = WIRES.find(([path]) => path.test(request.url)) ?? []
    if (!reply || request.method !== 'POST') return response.writeHead(404).end()
    const body = await json(request)
    const serial = body.tools?.length > 0 ? requests.push(body) : 0
    const planned = steps[serial - 1] ?? 'Done.'
    const step = typeof planned === 'function' ? await planned(body) : planned
    const calls = typeof step === 'string' ? [] : [step].flat()
    const answer = reply({
      text: calls.length === 0 ? step : undefined,
      calls: calls.map((call, index) => ({ ...call, id: `call_${serial}_${index}` })),
      streams: body.stream === true || request.url.includes('stream'),
    })
    response.setHeader('content-type', Array.isArray(answer) ? 'text/event-stream' : 'application/json')
    response.end(Array.isArray(answer) ? answer.map(toEvent).join('') : JSON.stringify(answer))
  })
  return { url, requests }
}

const WIRES = [
  [/\/responses$/, responses],
  [/\/chat\/completions$/, chatCompletions],
  [/generateContent/i, gemini],
]

function toEvent(data) {
  return `${data.type ? `event: ${data.type}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`
}

function responses({ text, calls, streams }) {
  const message = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }
  const items = calls.map(({ id, tool, input }) =>
    typeof input === 'string'
      ? { type: 'custom_tool_call', call_id: id, name: tool, input }
      : { type: 'function_call', call_id: id, name: tool, arguments: JSON.stringify(input) },
  )
  const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 }
  if (!streams) return { id: 'response', output: text === undefined ? items : [message], usage }
  return [
    { type: 'response.created', response: { id: 'response' } },
    ...(text === undefined ? items : [message]).map(item => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id: 'response', usage } },
  ]
}

function chatCompletions({ text, calls, streams }) {
  const tool_calls = calls.map(({ id, tool, input }, index) => ({
    index,
    id,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  }))
  const message = { role: 'assistant', content: text ?? null, ...(text === undefined && { tool_calls }) }
  const finish_reason = text === undefined ? 'tool_calls' : 'stop'
  const head = { id: 'completion', created: 0, model: 'stand-in' }
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 }
  if (!streams) return { ...head, choices: [{ index: 0, message, finish_reason }], usage }
  return [
    { ...head, choices: [{ index: 0, delta: message }] },
    { ...head, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    '[DONE]',
  ]
}

function gemini({ text, calls, streams }) {
  const parts =
    text === undefined
      ? calls.map(({ tool, input }) => ({ functionCall: { name: tool, args: input } }))
      : [{ text }]
  const reply = {
    candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
  }
  return streams ? [reply] : reply
}
