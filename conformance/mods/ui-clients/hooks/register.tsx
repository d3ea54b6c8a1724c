import type { Register } from 'claude-code'
import { shared } from './shared'

export const register: Register = on => {
  const heard: unknown[] = []
  shared.owner = 'hooks'

  on('attribution.text', () => ({ text: JSON.stringify(heard.splice(0)) }))

  on('ui.fault', ($, e, next) => {
    heard.push(e)
    return next(e)
  })

  on('ui.message', ($, e: any, next) => {
    heard.push({ ...e, from: next.origin.plugin })
    return e.data.props ? { props: e.data.props } : next(e)
  })

  on('ui.render', ($, e: any) => {
    const { Box, Client } = $.ui.resolve(e) as any
    const mode = e.props.title
    if (mode === 'named') return <Client key="one" module="./named.tsx" />
    if (mode === 'fails to load') return <Client key="one" module="./fails-to-load.tsx" />
    return (
      <Box>
        <Client key="one" module="./probe.tsx" props={{ mode }} />
        {mode === 'pair' && <Client key="two" module="./probe.tsx" props={{ mode }} autoFocus />}
      </Box>
    )
  })
}
