const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/**
 * Calls `listener` in place of dying. Handlers run in process groups of their own, which neither Ctrl-C nor a
 * closed terminal reaches, so the command must end them. Returns the undo.
 */
export function onInterrupt(listener: (signal: NodeJS.Signals) => unknown): () => void {
  for (const signal of SIGNALS) process.once(signal, listener)
  return () => {
    for (const signal of SIGNALS) process.off(signal, listener)
  }
}
