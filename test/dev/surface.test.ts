import { expect, test } from 'vitest'
import { writeFiles } from '../support/project.ts'
import { jsxPlugin, KEYS, paneMod, playWith, playWithPane } from './support.ts'

const counter = label =>
  paneMod(
    `<Box flexDirection="column">
      <Text>${label} {count} in {e.props.placement}, {e.props.bodyColumns} wide</Text>
      <Button key="add" label="Add" hotkey="a" onPress={() => { count++; redraw() }} />
      <Input key="name" label="Name" onSubmit={name => say('Hello, ' + name + '.')} />
    </Box>`,
    { before: 'let count = 0', hooks: `on('tool.call', { command: /rm/ }, () => ({ deny: 'Not that.' }))` },
  )

test('a whole visit: pane, button, input, denial, edit, resize and quit', async () => {
  const terminal = await playWithPane(counter('Count'))
  await terminal.sees('Count 0 in dock, 48 wide')
  terminal.type(KEYS.tab, KEYS.enter, 'a')
  await terminal.sees('Count 2')
  terminal.type(KEYS.tab, 'Adaa', KEYS.backspace, KEYS.enter)
  await terminal.sees('subject: Hello, Ada.')
  expect(terminal.text).toContain('Count 2')

  terminal.type(KEYS.escape)
  await terminal.sees('ctrl+c quit')
  terminal.enter('!rm -rf build')
  await terminal.sees(/└ Not that\.[^$]*.*✗ tool\.call +Not that\./s)
  terminal.type(KEYS.ctrl('o'))
  await terminal.sees(/✗ Refused: Not that\..*✗ subject refused .*hooks\/register\.jsx:\d+/s)

  writeFiles(terminal.root, { 'hooks/register.jsx': counter('Total') })
  await terminal.sees('Total 0 in dock')
  terminal.resize(80, 30)
  await terminal.sees(/^│ Total 0 in inline, 76 wide +│$/m)
  terminal.resize(30, 8)
  await terminal.sees('needs 40')
  terminal.resize(150, 40)
  await terminal.sees('Total 0 in dock, 60 wide')
  terminal.type(KEYS.ctrl('x'))
  await terminal.loses('The pane')
  terminal.type(KEYS.ctrl('c'))
  expect(await terminal.exited).toBe(0)
})

test('the mouse presses, picks, follows a link, reveals and closes', async () => {
  const terminal = await playWithPane(
    paneMod(`<Box flexDirection="column">
      <Button label="Go" onPress={() => say('pressed')} />
      <Markdown key="text" text="[docs](https://example.com/d)" onLinkPress={({ href }) => say('followed ' + href)} />
      <Box key="row"><Text>Point here</Text><Box display="none" hover={{ display: 'flex' }}><Text> a secret</Text></Box></Box>
      <Select key="size" label="Size" value="s" options={[{ value: 's' }, { value: 'l', label: 'Large' }]} onSelect={say} />
    </Box>`),
  )
  await terminal.click('[ Go ]')
  await terminal.sees('subject: pressed')
  await terminal.click('docs')
  await terminal.sees('subject: followed https://example.com/d')
  expect(terminal.text).not.toContain('a secret')
  await terminal.point('Point here', 35)
  await terminal.sees('Point here a secret')
  await terminal.click('Size:')
  await terminal.click('Large')
  await terminal.sees(/Size: Large.*subject: l/s)
  terminal.type(KEYS.up, KEYS.enter)
  await terminal.sees('subject: s')
  await terminal.click('×')
  await terminal.loses('The pane')
})

test('a pane scrolls between its header and footer, and Tab brings a control into sight', async () => {
  const terminal = await playWithPane(
    paneMod(`<Box flexDirection="column">
      <Text>Header at {e.props.scroll.offset}</Text>
      <Box overflowY="scroll" flexDirection="column">
        {Array.from({ length: 90 }, (_, at) => <Text>row {at}.</Text>)}
        <Button label="Last" onPress={() => {}} />
      </Box>
      <Text>Footer</Text>
    </Box>`),
  )
  await terminal.sees(/row 0\..*Footer.*↓ \d+/s)
  terminal.type(KEYS.down, KEYS.down)
  await terminal.sees(/Header at 2.*\n.*row 2\./)
  await terminal.point('row 5.', 65)
  await terminal.sees('Header at 5')
  terminal.type(KEYS.tab)
  await terminal.sees(/Header at.*\[ Last \].*Footer/s)
})

test('the arrows walk the controls and the lines of a field, which Enter empties', async () => {
  const terminal = await playWithPane(
    paneMod(`<Box flexDirection="column">
      <Button label="Top" onPress={() => say('top')} />
      <Input key="note" label="Note" rows={2} value={'ab\\ncd'} placeholder="empty" onSubmit={text => say(JSON.stringify(text))} />
    </Box>`),
  )
  await terminal.sees('Note: ab')
  terminal.type(KEYS.down, KEYS.down, KEYS.left, KEYS.up, 'X', KEYS.enter)
  await terminal.sees(/Note: empty.*subject: "aXb\\ncd"/s)
  terminal.type(KEYS.up, KEYS.enter)
  await terminal.sees('subject: top')
})

test('a Raster has its colors, and a blit repaints it', async () => {
  const terminal = await playWithPane(
    paneMod(
      `<Box><Raster key="dot" columns={1} rows={1} cells={cell(0x2580, 0x112233)} />
        <Button label="Blit" hotkey="b" onPress={() => $.ui.blit({ requestId: 'main', key: 'dot', cells: cell(0x2584, 0x445566) })} /></Box>`,
      {
        before:
          'const cell = (glyph, color) => new Uint8Array(Uint32Array.of(glyph, color, 0).buffer).toBase64()',
      },
    ),
  )
  expect((await terminal.find('▀')).cell.getFgColor()).toBe(0x112233)
  terminal.type('b')
  expect((await terminal.find('▄')).cell.getFgColor()).toBe(0x445566)
})

test('a Client that a press moves under the pointer does not hear the release', async () => {
  const board = `export default (_props, surface) => {
    surface.onPointer(({ type }) => type !== 'enter' && surface.setState((surface.state ?? '') + ' ' + type))
    return surface.elements.Text({ children: 'heard' + (surface.state ?? '') + '.' })
  }`
  const terminal = await playWithPane(
    paneMod(
      `<Box>{!isGone && <Button label="Go" onPress={() => { isGone = true; redraw() }} />}<Client key="board" module="./board.js" /></Box>`,
      { before: 'let isGone = false' },
    ),
    { files: { 'hooks/board.js': board } },
  )
  const { x, y } = await terminal.find('[ Go ]')
  terminal.type(`\x1b[<0;${x + 1};${y + 1}M`)
  await terminal.loses('[ Go ]')
  terminal.type(`\x1b[<0;${x + 1};${y + 1}m`)
  await terminal.point('heard', 35)
  await terminal.sees('heard move.')
})

test('a pane that opens by itself leaves a half-typed line its keys', async () => {
  const terminal = await playWith(
    jsxPlugin(
      paneMod('<Text>Focused: {String(e.props.isFocused)}</Text>', {
        hooks: `on('prompt.edit', { inputText: 'b' }, async ($, e, next) => {
          await $.ui.open({ id: 'main', focus: true })
          return next(e)
        })`,
      }),
    ),
  )
  terminal.type('ab')
  await terminal.sees('Focused: false')
  terminal.type('c')
  await terminal.sees('❯ abc')
})

test('a Client gets its size, the keys and the pointer, and is named when it fails', async () => {
  const board = `export default function Board(_props, surface) {
    surface.onKey(({ key }) => { if (key === 'x') throw new Error('No x.'); surface.setState('key ' + key) })
    surface.onPointer(({ type, x, y }) => type === 'up' && surface.setState('up at ' + x + ',' + y))
    return surface.elements.Text({ children: surface.columns + ' by ' + surface.rows + ': ' + surface.state })
  }`
  const terminal = await playWithPane(
    paneMod('<Box padding={1}><Client key="board" module="./board.js" width={30} height={3} /></Box>'),
    { files: { 'hooks/board.js': board } },
  )
  await terminal.click('by 3: ')
  await terminal.sees('30 by 3: up at 3,0')
  await terminal.sees('ctrl+x close pane')
  terminal.type(KEYS.left)
  await terminal.sees('key left')
  terminal.type(KEYS.tab)
  await terminal.sees('key tab')
  terminal.type('x')
  await terminal.sees('[<Client key="board"> failed')
})

test('a hotkey whose handler asks a question leaves the keys working', async () => {
  const terminal = await playWithPane(
    paneMod(`<Button label="Ask" hotkey="q" onPress={async () =>
      say('chose ' + await $.ui.ask('Which?', { options: ['Red', 'Green', 'Blue'], multiSelect: true }))} />`),
  )
  await terminal.sees('[ Ask ]')
  terminal.type('q')
  await terminal.sees('Which?')
  terminal.type('1', '3', 'Pink', KEYS.enter)
  await terminal.sees('subject: chose Red, Blue, Pink')
})

test('the band, the status line, a toast and rows of the transcript are drawn, and the rest is named', async () => {
  const terminal = await playWith(
    jsxPlugin(`export function register(on) {
      on('ui.render', { component: 'AbovePrompt' }, ($, e) => {
        const { Box, Button, Image } = $.ui.resolve(e)
        return <Box gap={1}>
          <Button plain hotkey="1" label="Yes" onPress={() => $.ui.toast('Thanks', { timeoutMs: 600000 })} />
          <Image source={{ png: 'iVBORw0KGgo=' }} columns={2} rows={1} alt="a cat" />
        </Box>
      })
      on('ui.render', { component: 'StatusLine' }, ($, e, next) => next({ ...e, props: { ...e.props, text: 'all is well' } }))
      on('ui.render', { component: 'AssistantMessage' }, async ($, e, next) => {
        const { Box, Text } = $.ui.resolve(e)
        return <Box flexDirection="column">{await next(e)}<Text>a footnote</Text></Box>
      })
      on('ui.render', { component: 'Backdrop' }, ($, e, next) => next(e))
      on('ui.render', { component: 'TurnDuration' }, ($, e, next) => next({ ...e, props: { ...e.props, word: 'Mused' } }))
      on('ui.render', { component: 'SessionMode' }, ($, e, next) => next({ ...e, props: { modes: ['calm mode'] } }))
    }`),
  )
  await terminal.sees('1: Yes [<Image> is not drawn here: a cat]')
  await terminal.sees('all is well')
  await terminal.sees('Not drawn here: Backdrop (hooks/register.jsx:14)')
  terminal.type('1')
  await terminal.sees(/╭─ subject ─.*\n.*│ Thanks/)
  terminal.enter('hello')
  await terminal.sees(/● This is a scripted reply.*\n│ a footnote/)
  await terminal.sees(/Mused for .*calm mode/s)
})

test('no text of a mod or a hook reaches the terminal as an escape sequence', async () => {
  const terminal = await playWith({
    register: String.raw`const BAD = 'a\x1b]0;owned\x07\x9b2J\x1b[5mz'
    export function register(on) {
      on('session.start', async ($, e, next) => {
        await $.command.register({ name: 'bad', description: BAD })
        return next(e)
      })
      on('ui.render', { component: 'AbovePrompt' }, ($, e) => $.ui.resolve(e).Link({ href: 'https://a.example/' + BAD }))
      on('ui.render', { component: 'PromptHint' }, ($, e, next) => next({ ...e, props: { ...e.props, hint: BAD } }))
      on('command.run', async $ => {
        $.ui.toast(BAD); $.ui.status(BAD); $.ui.log(BAD); console.log(BAD)
        await $.prompt.fill({ text: BAD })
        await $.ui.ask(BAD, [BAD, 'Fine'])
        throw new Error(BAD)
      })
    }`,
  })
  await terminal.sees('/bad')
  terminal.enter('/bad')
  await terminal.click('2. Fine')
  await terminal.sees('✗ command.run')
  terminal.type(KEYS.ctrl('o'))
  await terminal.sees('subject failed')
  expect(terminal.output).toContain('owned')
  for (const sequence of ['\x1b]', '\x07', '\x9b', '\x1b[5m']) expect(terminal.output).not.toContain(sequence)
})
