const sessions = new Set()

export const register = on => {
  on('tool.call', { tool: 'Whoami' }, async ($, e) => {
    sessions.add(e.session)
    const stored = await $.store.get('visit')
    const isSaved = await $.store.set('visit', e.visit).then(
      () => true,
      () => false,
    )
    return { result: { sessions: [...sessions], stored, isSaved } }
  })
}
