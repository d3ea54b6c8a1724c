import type { HookStream } from '../events/types/events.ts'

/** Used in the host and inside every plugin's context, so it leans on nothing but the language. */
export function toHookStream<Chunk, Result>(source: AsyncIterator<Chunk, Result>): HookStream<Chunk, Result> {
  let resolve: (result: Result) => void
  let reject: (error: unknown) => void
  const result = new Promise<Result>((...settlers) => {
    ;[resolve, reject] = settlers
  })
  // Most readers never look at it, and they already get the error from their loop.
  result.catch(() => {})

  async function* read(): AsyncGenerator<Chunk, Result> {
    let isOpen = true
    try {
      for (;;) {
        const step = await source.next()
        if (!step.done) yield step.value
        else {
          isOpen = false
          resolve(step.value)
          return step.value
        }
      }
    } catch (error) {
      reject(error)
      throw error
    } finally {
      if (isOpen) {
        reject(new Error('The stream was closed before its end.'))
        await source.return?.()
      }
    }
  }

  return Object.assign(read(), { result })
}
