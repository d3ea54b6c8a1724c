import fc from 'fast-check'
import { renderTree } from 'hookchain/terminal'
import stringWidth from 'string-width'
import { expect, test } from 'vitest'
import { element, raster } from './trees.ts'

const RUNS = { seed: 7, numRuns: 1500 }

const OBEYED = [
  '\x1b[5m',
  '\x1b]0;x\x07',
  '\x9b2J',
  '\b',
  '\r',
  '\n',
  '\t',
  '\0',
  '\u202e',
  '\u2028',
  '\ud83d',
]
const AWKWARD = ['漢', '👩‍💻', '🇳', '❤', '\ufe0f', '\u0301', '\u200d', 'ｶﾞ', 'कि', 'ᄀ', 'ำ']
const MARKUP = [
  '**',
  '`',
  '```js\n',
  '> ',
  '- ',
  '# ',
  'a|b\n-|-\n',
  '[a](http://b)',
  '&#27;',
  '<br>',
  '//',
  '"',
]
const text = fc.string({ unit: fc.constantFrom('a', 'word', ' ', ...OBEYED, ...AWKWARD, ...MARKUP) })

const some = props => fc.record(props, { requiredKeys: [] })
const of = fc.constantFrom
const key = of('it', 'other')
const space = fc.oneof(fc.integer({ min: -3, max: 6 }), of(1.5, 'lg'))
const size = fc.oneof(fc.nat(50), of(2.5, '50%', '150%'))
const color = fc.oneof(of('red', '#123456', 'ansi256(9)', 'rgb(1,2,3)'), text)

const textProps = some({
  color,
  backgroundColor: color,
  bold: fc.boolean(),
  wrap: of('wrap', 'truncate-start', 'middle', 'clip'),
  maxLines: of(1, 2),
})
const boxProps = some({
  flexDirection: of('row', 'column', 'row-reverse'),
  flexWrap: of('wrap'),
  flexGrow: of(1),
  flexShrink: of(0),
  justifyContent: of('center', 'space-around'),
  position: of('absolute'),
  overflow: of('hidden'),
  overflowX: of('scroll'),
  borderStyle: of('round', 'arrow'),
  borderColor: color,
  backgroundColor: color,
  width: size,
  height: of(0, 1, 4),
  ...Object.fromEntries(['left', 'top', 'marginX', 'padding', 'gap'].map(name => [name, space])),
})

const made = (type, props, children = fc.constant([])) =>
  fc.tuple(props, children).map(([given, inner]) => element(type, given, ...inner))
const codeWrap = of('wrap', 'truncate-end')
const leaf = fc.oneof(
  text,
  made(
    'Text',
    textProps,
    fc.array(fc.oneof(text, made('Text', textProps, fc.tuple(text))), { maxLength: 3 }),
  ),
  made('Button', fc.record({ key, label: text, hotkey: text, plain: fc.boolean() })),
  made('Input', fc.record({ key, label: text, value: text, submitLabel: text, rows: of(1, 3) })),
  made('Select', fc.record({ key, label: text, options: fc.array(fc.record({ value: text })) })),
  made('Link', fc.record({ href: text, label: text })),
  made('Code', fc.record({ source: text, language: of('js', 'sh', ''), wrap: codeWrap })),
  made('Code', fc.record({ source: text.map(t => `@@ -1 +1 @@\n${t}`), format: of('diff'), wrap: codeWrap })),
  made('Markdown', fc.record({ text })),
  made('Progress', fc.record({ label: text, valueText: text })),
  made('Image', fc.record({ key: text, alt: text })),
  fc.array(of('a', ...OBEYED, ...AWKWARD), { minLength: 1 }).map(all => raster(all.length, all)),
)
const { box } = fc.letrec(tie => ({
  box: made('Box', boxProps, fc.array(fc.oneof({ maxDepth: 3 }, leaf, tie('box')), { maxLength: 3 })),
}))

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches escape sequences
const STYLING = /\x1b\[(?:(?:[0-479]|[349][0-7]|10[0-7]|[34]8;5;\d+|[34]8;2;\d+;\d+;\d+)(?:;(?=\d)|(?=m)))+m/g

test('no line is wider than asked, and none holds anything but text and our own styling', () => {
  let drawn = 0
  fc.assert(
    fc.property(fc.oneof(box, made('Box', fc.constant({}), fc.tuple(leaf))), fc.nat(40), (tree, columns) => {
      for (const line of renderTree(tree, { columns, focused: { plugin: 'subject', key: 'it' } }).lines) {
        const shown = line.replace(STYLING, '')
        expect(shown).not.toMatch(/[\p{Cc}\p{Cs}\u2028-\u202e]/u)
        expect(stringWidth(shown)).toBeLessThanOrEqual(columns)
        if (shown.trim()) drawn++
      }
    }),
    RUNS,
  )
  expect(drawn).toBeGreaterThan(RUNS.numRuns)
})

test('wrapping loses nothing but spaces', () => {
  const words = fc.string({ unit: of('a', 'word', ' ', '\n', '漢', '👩‍💻', 'e\u0301'), maxLength: 30 })
  fc.assert(
    fc.property(words, fc.integer({ min: 2, max: 20 }), (given, columns) => {
      const { lines } = renderTree(element('Text', {}, given), { columns })
      expect(lines.join('').replaceAll(' ', '')).toBe(given.replace(/\s/g, ''))
    }),
    { ...RUNS, numRuns: 300 },
  )
})
