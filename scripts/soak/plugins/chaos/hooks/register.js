export const register = on => {
  on('prompt.edit', () => {
    for (;;);
  })

  on('tool.call', async ($, e, next) => {
    switch (e.fault) {
      case 'loop':
        for (;;);
      case 'bomb':
        for (const all = []; ; )
          all.push(e.isTyped ? new Uint8Array(2 ** 22).fill(1) : [all.length].concat(e))
      case 'throw':
        throw new Error('Before next.')
      case 'throw late':
        await next(e)
        throw new Error('After next.')
      case 'wrong shape':
        return 42
      case 'stray':
        Promise.reject(new Error('Nobody awaits this.'))
        return next(e)
      case 'twice':
        await next(e)
        return next(e)
      case 'race':
        next(e).catch(() => {})
        await $.session.id()
        return { deny: 'Raced.' }
      default:
        return next(e)
    }
  })
}
