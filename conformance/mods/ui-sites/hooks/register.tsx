import type { Register } from 'claude-code'

export const register: Register = on => {
  let pressed = ''

  on('attribution.text', async $ => {
    const outside = $.ui.render({ plugin: 'subject', component: 'card', props: {} } as any)
    return { text: `${pressed} ${await outside.then(() => 'drawn', () => 'refused')}` }
  })

  on('ui.render', { plugin: 'subject', component: 'card' } as any, ($, e: any) => {
    const { Box, Button } = $.ui.resolve(e) as any
    return <Box>{e.props.title}{e.props.action}<Button label="close" onPress={press => (pressed += press.component)} /></Box>
  })

  on('ui.render', async ($, e: any, next) => {
    const { Box, Text, Button } = $.ui.resolve(e) as any
    if (e.props.title === 'passes') return next(e)
    if (e.props.title !== 'cards') return <Box><Text>subject({e.plugin})</Text>{await next(e)}</Box>
    const action = <Button label="save" onPress={() => (pressed += 'save')} />
    return (
      <Box>
        {await $.ui.render({ plugin: 'subject', component: 'card', props: { title: 'Card', action } } as any)}
        {await $.ui.render({ plugin: 'nobody', component: 'card', props: {} } as any)}
      </Box>
    )
  })
}
