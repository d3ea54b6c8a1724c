import type { Register } from 'claude-code'

export const register: Register = on => {
  let heard: unknown[] = []
  let draws = 0
  let mode = ''
  const note = (name: string) => (...args: unknown[]) => void heard.push([name, ...args])

  // attribution.text is this mod's control line: it does as told and reports what happened since last time.
  on('attribution.text', async ($, e) => {
    if (e.text === 'invalidate') $.ui.invalidate('ui.render')
    else if (e.text === 'invalidate another') $.ui.invalidate('tool.list')
    else if (e.text === 'write read') await $.state.set({ plugin: 'subject', key: 'read' } as any, 1)
    else if (e.text === 'write unread') await $.state.set({ plugin: 'subject', key: 'unread' } as any, 1)
    else if (e.text === 'open') await $.ui.open({ id: 'main' }).catch(error => heard.push(error.message))
    else if (e.text) mode = e.text
    const text = JSON.stringify({ draws, heard })
    heard = []
    return { text }
  })

  on('ui.render', { component: 'Pane' }, async ($, e) => {
    const { Box, Text, Button, Input, Select, Markdown } = $.ui.resolve(e)
    draws++
    const { value } = await $.state.get({ plugin: 'subject', key: 'read' } as any)
    if (mode === 'bad') return <Text><Box /></Text>
    if (mode === 'writes') await $.state.set({ plugin: 'subject', key: 'read' } as any, 2).catch(() => heard.push('refused'))
    const later = async () => {
      for (let i = 0; i < 10; i++) await $.state.get({ plugin: 'subject', key: 'read' } as any)
      heard.push('later')
    }
    return (
      <Box>
        <Text>{e.props.title} {value}</Text>
        <Button key="go" label="Go" onPress={note('press')} />
        <Button key="later" label="Later" onPress={() => void later()} />
        <Button key="sleep" label="Sleep" onPress={() => $.clock.sleep(1000).then(() => heard.push('woke'))} />
        <Button key="call" label="Call" onPress={() => $.store.get('origin').then(origin => heard.push(origin))} />
        <Button key="fail" label="Fail" onPress={() => Promise.reject(new Error('boom'))} />
        <Button key="twice" label="One" onPress={note('one')} />
        <Button key="twice" label="Two" onPress={note('two')} />
        <Input key="field" onInput={note('change')} onSubmit={note('submit')} />
        <Select key="pick" options={[{ value: 'a' }]} onSelect={note('select')} />
        <Markdown key="text" text="[a](https://a.test)" pressableLinks={['https://a.test']} onLinkPress={note('link')} />
      </Box>
    )
  })
}
