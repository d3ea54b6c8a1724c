import type { HookStream } from '../events/types/events.ts'

/** Used in the host and inside every plugin's context, so it leans on nothing but the language. */
export function toHookStream<Chunk, Result>(source: AsyncIterator<Chunk, Result>): HookStream<Chunk, Result> {
  let chunks!: AsyncGenerator<Chunk, Result>
  const result = new Promise<Result>((resolve, reject) => {
    chunks = read(source, resolve, reject)
  })
  // Most readers never look at it, and they already get the error from their loop.
  result.catch(() => {})
  return Object.assign(chunks, { result })
}

async function* read<Chunk, Result>(
  source: AsyncIterator<Chunk, Result>,
  resolve: (result: Result) => void,
  reject: (error: unknown) => void,
): AsyncGenerator<Chunk, Result> {
  let isOpen = true
  try {
    let step = await source.next()
    for (; !step.done; step = await source.next()) yield step.value
    isOpen = false
    resolve(step.value)
    return step.value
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
