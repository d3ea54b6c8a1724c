export const register = on => {
  on('tool.call', { tool: 'Bash' }, (_$, e, next) =>
    e.command === 'forbidden' ? { deny: 'Guarded.' } : next(e),
  )
  // A guard that is added at the start has to come back after every crash and reload.
  on('session.start', (_$, e, next) => {
    on('tool.check', { input: { command: 'unchecked' } }, () => ({ decision: 'deny', reason: 'Guarded.' }))
    return next(e)
  })
}
