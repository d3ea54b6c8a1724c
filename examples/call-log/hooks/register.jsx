const MOST_LISTED = 8

let rules = ['push --force']
const latest = []
const totals = { calls: 0, refused: 0 }

const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`

function setRules($, next) {
  rules = [...new Set(next)].filter(Boolean)
  $.ui.invalidate('ui.render')
}

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'calls', description: 'Opens the log of tool calls' })
    return next(e)
  })

  on('command.run', { command: 'calls' }, async $ => {
    await $.ui.open({ id: 'calls', title: 'Tool calls', focus: true, columns: 38 })
    return {}
  })

  on('tool.call', async ($, e, next) => {
    const rule = e.tool === 'Bash' && rules.find(text => e.command.includes(text))
    const result = rule ? { deny: `"${rule}" is blocked.` } : await next(e)
    const isRefused = result.deny !== undefined
    latest.push({ tool: e.tool, subject: e.command ?? e.pattern ?? e.file_path ?? '', isRefused })
    if (latest.length > MOST_LISTED) latest.shift()
    totals.calls++
    if (isRefused) totals.refused++
    $.ui.invalidate('ui.render')
    return result
  })

  on('ui.render', { component: 'AbovePrompt' }, ($, e) => {
    const { Text } = $.ui.resolve(e)
    return (
      <Text>
        <Text color="success">{count(totals.calls, 'call')}</Text>
        {' · '}
        <Text color={totals.refused > 0 ? 'error' : 'inactive'}>{totals.refused} refused</Text>
        <Text dimColor> · {count(rules.length, 'rule')} · /calls shows them</Text>
      </Text>
    )
  })

  on('ui.render', { component: 'Pane', requestId: 'calls' }, ($, e) => {
    const { Box, Text, Button, Input, Progress } = $.ui.resolve(e)
    const allowed = totals.calls - totals.refused
    return (
      <Box flexDirection="column" gap={1} paddingTop={1}>
        <Progress label="Allowed" value={allowed} max={totals.calls || 1} color="success" />
        <Box flexDirection="column">
          <Text bold>Latest</Text>
          {latest.map(({ tool, subject, isRefused }) => (
            <Text wrap="truncate-end">
              <Text color={isRefused ? 'error' : 'success'}>{isRefused ? '✗' : '✓'}</Text> {tool}{' '}
              <Text dimColor>{subject.replace(/\p{Cc}/gu, ' ')}</Text>
            </Text>
          ))}
        </Box>
        <Box flexDirection="column">
          <Text bold>Blocked</Text>
          {rules.map(rule => (
            <Box justifyContent="space-between">
              <Text color="warning">{rule}</Text>
              <Button
                key={rule}
                label="Allow"
                onPress={() =>
                  setRules(
                    $,
                    rules.filter(other => other !== rule),
                  )
                }
              />
            </Box>
          ))}
        </Box>
        <Box borderStyle="round" borderColor="subtle" paddingX={1}>
          <Input
            key="new rule"
            placeholder="Block another text"
            submitLabel="block"
            autoFocus
            onSubmit={text => setRules($, [...rules, text.trim()])}
          />
        </Box>
      </Box>
    )
  })
}
