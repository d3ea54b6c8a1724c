import { stripVTControlCharacters } from 'node:util'
import { renderTree, windowOf } from 'hookchain/terminal'
import { expect, test } from 'vitest'
import { element, raster } from './trees.ts'

const [Box, Text, Code, Markdown] = ['Box', 'Text', 'Code', 'Markdown'].map(
  type =>
    (props, ...children) =>
      element(type, props, ...children),
)
const column = (...children) => Box({ flexDirection: 'column' }, ...children)
const FOCUSED = { focused: { plugin: 'subject', key: 'it' } }
const SIZES = [{ value: 's' }, { value: 'l', label: 'Large' }]

test.each([
  ['text wraps at spaces', Text({}, 'one two three four'), ['one two', 'three four']],
  ['a long word breaks', Text({}, 'abcdefghijklmnop'), ['abcdefghijkl', 'mnop']],
  ['a wide character takes two columns', Text({}, 'a漢字漢字漢字'), ['a漢字漢字漢', '字']],
  ['truncate-end', Text({ wrap: 'truncate-end' }, 'abcdefghijklmnop'), ['abcdefghijk…']],
  ['truncate-start', Text({ wrap: 'truncate-start' }, 'abcdefghijklmnop'), ['…fghijklmnop']],
  ['truncate-middle', Text({ wrap: 'truncate-middle' }, 'abcdefghijklmnop'), ['abcdef…lmnop']],
  ['maxLines', Text({ maxLines: 2 }, 'a\nb\nc'), ['a', 'b…']],
  ['a row, spread out', Box({ justifyContent: 'space-between' }, 'a', 'b'), ['a          b']],
  [
    'texts that shrink keep their gaps',
    Box({ gap: 1 }, 'ab', Text({ wrap: 'truncate-end' }, 'abcdefgh'), '|'),
    ['ab abcdef… |'],
  ],
  [
    'a Button does not shrink',
    Box({ gap: 1 }, element('Button', { key: 'it', label: 'Go' }), 'one two'),
    ['[ Go ] one', '       two'],
  ],
  ['tabs stop every eight columns', Text({}, 'a', '\t', 'b\n\tc'), ['a       b', '        c']],
  ['a gap by name', Box({ flexDirection: 'column', gap: 'md' }, 'a', 'b'), ['a', '', 'b']],
  [
    'a border, with padding',
    Box({ borderStyle: 'round', paddingX: 1, width: '50%' }, 'hi'),
    ['╭────╮', '│ hi │', '╰────╯'],
  ],
  ['an absolute Box covers', Box({}, 'abcd', Box({ position: 'absolute', left: 1 }, 'XY')), ['aXYd']],
  ['half a wide character is blank', Box({}, '漢字', Box({ position: 'absolute', left: 1 }, 'X')), [' X字']],
  ['overflow is hidden', Box({ height: 1, overflow: 'hidden' }, 'a\nb'), ['a']],
  ['display none', column(Box({ display: 'none' }, 'a'), 'b'), ['b']],
  ['a Button', element('Button', { key: 'it', label: 'Go' }), ['[ Go ]']],
  ['a plain Button', element('Button', { key: 'it', label: 'Go', plain: true, hotkey: 'g' }), ['g: Go']],
  ['an Input', element('Input', { key: 'it', label: 'To', placeholder: 'whom' }), ['To: whom']],
  ['a Select', element('Select', { key: 'it', value: 'l', options: SIZES }), ['Large ▾']],
  ['a Link', element('Link', { href: 'a.test', label: 'A' }), ['A (a.test)']],
  ['Code', Code({ source: 'a\nb\n', startLine: 9 }), [' 9 a', '10 b']],
  ['a diff', Code({ source: '@@ -3,2 +3,2 @@\n a\n-b\n+c', format: 'diff' }), ['3   a', '4 - b', '4 + c']],
  ['Markdown', Markdown({ text: '# A\n\n- **b**\n- [x] c\n\n> d' }), ['A', '', '• b', '☑ c', '', '▎ d']],
  ['a table', Markdown({ text: 'a|b\n-:|-\nxx|y' }), [' a │ b', '───┼──', 'xx │ y']],
  ['a Progress with no end', element('Progress', { label: 'Go' }), ['Go Running…']],
  ['a Raster', raster(2, [...'abcd']), ['ab', 'cd']],
])('%s', (_, tree, expected) => {
  const { lines } = renderTree(tree, { columns: 12, colorDepth: 1 })
  expect(lines.map(line => stripVTControlCharacters(line).trimEnd())).toEqual(expected)
})

test('an element that a terminal cannot draw is named', () => {
  const { lines } = renderTree(element('Svg', { alt: 'a chart' }), { columns: 40, colorDepth: 1 })
  expect(lines).toEqual(['[<Svg> is not drawn here: a chart]'])
})

test.each([
  [24, '\x1b[1;38;2;255;0;0;42mx\x1b[0m'],
  [8, '\x1b[1;38;5;196;42mx\x1b[0m'],
  [4, '\x1b[1;91;42mx\x1b[0m'],
  [1, '\x1b[1mx\x1b[0m'],
])('colors suit a depth of %i bits', (colorDepth, line) => {
  const tree = Text({ bold: true, color: '#f00' }, Text({ backgroundColor: 'success' }, 'x'))
  expect(renderTree(tree, { columns: 5, colorDepth }).lines).toEqual([line])
})

test('the focus opens a Select, and each option says where it lies', () => {
  const tree = element('Select', { key: 'it', value: 's', options: SIZES })
  const draftOf = () => ({ text: 's', cursor: 1 })
  const { lines, areas } = renderTree(tree, { columns: 20, draftOf, ...FOCUSED })
  expect(lines.map(line => stripVTControlCharacters(line))).toEqual(['s ▾', '  s ✓', '❯ Large'])
  expect(areas.findLast(({ x, y }) => x === 3 && y === 2).value).toBe('l')
})

test('the pointer reveals what a Box holds for it', () => {
  const tree = Box({ key: 'row' }, 'a', { ...Box({ display: 'none' }, 'b'), hover: { display: 'flex' } })
  const { lines, areas } = renderTree(tree, { columns: 5 })
  expect(lines).toEqual(['a'])
  expect(renderTree(tree, { columns: 5, hovered: new Set(areas[0].hovers) }).lines).toEqual(['ab'])
})

test("the host draws an engine node, and a Client's picture fills its region", () => {
  const tree = Box(
    { gap: 1 },
    { type: 'engine', ref: 7 },
    element('Client', { key: 'it', width: 2, height: 1 }),
  )
  const clients = [{ plugin: 'subject', key: 'it', tree: Text({}, 'abcdef') }]
  const engine = ref => Text({}, `own ${ref}`)
  expect(renderTree(tree, { columns: 20, clients, engine }).lines).toEqual(['own 7 ab'])
})

test('a window scrolls between what stays put, and no further than the end', () => {
  const tree = column('head', Box({ overflowY: 'scroll' }, '1\n2\n3\n4\n5'), 'foot')
  const rendering = renderTree(tree, { columns: 9 })
  const shown = offset => windowOf(rendering, 4, offset).rows.map(row => rendering.lines[row])
  expect(shown(1)).toEqual(['head', '2', '3', 'foot'])
  expect(shown(99)).toEqual(['head', '4', '5', 'foot'])
  expect(windowOf(rendering, 4, 1)).toMatchObject({ above: 1, below: 2, layout: { contentRows: 5 } })
})
