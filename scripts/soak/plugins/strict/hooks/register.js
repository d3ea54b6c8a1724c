export const register = on => {
  on('tool.call', { command: 'unjudgeable' }, () => {
    throw new Error('Broken.')
  })
}
