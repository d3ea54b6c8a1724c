const isRecursive = word => word === '--recursive' || /^-[a-z]*r/i.test(word)
const isForced = word => word === '--force' || /^-[a-z]*f/i.test(word)

/** Catches slips, however the flags are spelled. Reading words is no defence against a disguised command. */
function removesByForce(command) {
  return command.split(/[;&|\n()`]/).some(part => {
    const words = part.trim().split(/\s+/)
    const start = words.findIndex(word => word === 'rm' || word.endsWith('/rm'))
    return start >= 0 && words.slice(start).some(isRecursive) && words.slice(start).some(isForced)
  })
}

export function register(on) {
  on('tool.call', { tool: 'Bash' }, (_$, e, next) =>
    removesByForce(e.command) ? { deny: 'No rm -rf here.' } : next(e),
  ).catch((_$, e, next) => (next.called ? next(e) : { deny: 'The command could not be checked.' }))
}
