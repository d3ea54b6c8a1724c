import { StringDecoder } from 'node:string_decoder'
import type { Fields } from '../../events/data.ts'
import { deadline } from '../../system/abort.ts'
import type { Answers, Input } from '../answers.ts'
import { checkSize } from '../bytes.ts'
import { failure } from '../failure.ts'
import { timeoutOf } from '../limits.ts'

type Chunk = { readonly text: string } | { readonly base64: string }

export const HTTP_ANSWERS: Answers = {
  'http.stream': (e, { signal }) => stream(e, signal),

  async 'http.fetch'({ url, init }, { signal }): Promise<Fields> {
    const chunks = stream({ url, init }, signal)
    let text = ''
    for (;;) {
      const step = await chunks.next()
      if (step.done) return { ...step.value, text: text.replace(/^\uFEFF/, '') }
      if ('text' in step.value) text += step.value.text
    }
  },
}

async function* stream(e: Input<'http.stream'>, signal: AbortSignal): AsyncGenerator<Chunk, Fields> {
  // Messages name only the origin, since a path or a query often holds a secret.
  if (!URL.canParse(e.url))
    throw new Error('The URL is not valid. Give a whole one, from http:// or https://.')
  const url = new URL(e.url)
  const ms = timeoutOf(e.init?.timeoutMs)
  const limit = deadline(signal, ms, `The request to ${url.origin} took over ${ms} ms, and was canceled.`)
  try {
    const { send } = await import('./request.ts')
    const { status, headers, body } = await send(url, e.init ?? {}, limit.signal)
    const decoder = new StringDecoder()
    let size = 0
    for await (const bytes of body) {
      size += bytes.length
      checkSize(`The response of ${url.origin}`, size)
      if (e.as === 'bytes') yield { base64: bytes.toString('base64') }
      else yield* unlessEmpty(decoder.write(bytes))
    }
    limit.signal.throwIfAborted()
    yield* unlessEmpty(decoder.end())
    return { status, ok: status >= 200 && status < 300, headers, text: '' }
  } catch (error) {
    throw limit.signal.aborted ? limit.signal.reason : failure(`The request to ${url.origin}`, error)
  } finally {
    limit.clear()
  }
}

function unlessEmpty(text: string): Chunk[] {
  return text === '' ? [] : [{ text }]
}
