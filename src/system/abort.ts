/** Settles as `work` does, or rejects as soon as `signal` aborts. For work that may ignore the signal. */
export function untilAborted<T>(work: PromiseLike<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const forget = onAbort(signal, () => reject(signal.reason))
    Promise.resolve(work).then(resolve, reject).finally(forget)
  })
}

/** Calls `listener` when `signal` aborts, or now if it has. Returns the undo. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener()
  else signal.addEventListener('abort', listener, { once: true })
  return () => signal.removeEventListener('abort', listener)
}

/** Runs `work` under a signal that follows both. `AbortSignal.any` would leave a trace of each use on a long-lived one. */
export async function withEither<T>(
  one: AbortSignal,
  other: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController()
  const undos = [one, other].map(signal => onAbort(signal, () => controller.abort(signal.reason)))
  try {
    return await work(controller.signal)
  } finally {
    for (const undo of undos) undo()
  }
}

export interface Deadline {
  readonly signal: AbortSignal
  clear(): void
}

/** A signal that follows `parent`, and aborts with `message` after `ms`. */
export function deadline(parent: AbortSignal, ms: number, message: string): Deadline {
  const controller = new AbortController()
  const timer = setTimeout(() => controller.abort(new Error(message)), ms)
  const forget = onAbort(parent, () => controller.abort(parent.reason))
  return {
    signal: controller.signal,
    clear(): void {
      clearTimeout(timer)
      forget()
    },
  }
}
