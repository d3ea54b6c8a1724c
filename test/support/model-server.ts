import { json } from 'node:stream/consumers'
import { sendReply } from './model-replies.js'
import { serve } from './server.ts'

/** A stand-in for the Messages API that gives `replies` in order, and then the last one again. See `sendReply`. */
export async function startModelServer(...replies) {
  const requests = []
  const url = await serve(async (request, response) => {
    const body = await json(request)
    const reply = replies[requests.length] ?? replies.at(-1)
    requests.push({ ...body, headers: request.headers })
    sendReply(response, body, reply, requests.length)
  })
  return { url, requests }
}
