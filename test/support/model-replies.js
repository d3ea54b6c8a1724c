/**
 * Answers the Messages API request `body`. A reply is a text, `{ tool, input }` for a tool call, or `{ status }` for
 * an API error. This is plain JavaScript because the benchmark uses it too.
 */
export function sendReply(response, body, reply, serial) {
  if (body.stream && !reply.status) {
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    return response.end(toEvents(toMessage(reply, body.model, serial)))
  }
  response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', 'retry-after-ms': '1' })
  response.end(JSON.stringify(reply.status ? toError(reply) : toMessage(reply, body.model, serial)))
}

function toError({ status }) {
  return { type: 'error', error: { type: 'api_error', message: `Scripted ${status}.` } }
}

function toMessage(reply, model, serial) {
  const block = reply.tool
    ? { type: 'tool_use', id: `toolu_${serial}`, name: reply.tool, input: reply.input }
    : { type: 'text', text: reply }
  return {
    id: `msg_${serial}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [block],
    stop_reason: reply.tool ? 'tool_use' : 'end_turn',
    usage: { input_tokens: 10, output_tokens: 5 },
  }
}

/** The message as server-sent events, with its one block in one piece. */
function toEvents({ content: [block], stop_reason, ...message }) {
  const [start, delta] =
    block.type === 'text'
      ? [
          { ...block, text: '' },
          { type: 'text_delta', text: block.text },
        ]
      : [
          { ...block, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
        ]
  const events = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: start },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage: message.usage },
    { type: 'message_stop' },
  ]
  return events.map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
}
