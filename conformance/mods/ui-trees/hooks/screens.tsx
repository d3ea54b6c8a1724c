const none = () => {}
const cell = (code: number, color = 0) => new Uint8Array(Uint32Array.of(code, color, 0x01000000).buffer).toBase64()

/** Trees by name. `beneath` is what `next(e)` gave. */
export function screens(table: any, beneath: any): Record<string, () => any> {
  const { Box, Text, Button, Input, Select, Link, Code, Markdown, Progress, Raster, Image, Svg } = table
  const nest = (depth: number): any => (depth ? <Box>{nest(depth - 1)}</Box> : 'x')
  return {
    bare: () => <Box>{[<Text key="dropped" color={undefined} />, [0, '', true]]}<>a</></Box>,
    stringTag: () => h('Box', { key: 3, gap: 1 }, 'x'),
    buttons: () => (
      <Box>
        <Button onPress={none}>Yes</Button>
        <Button label="No" hotkey="n" plain unknown="dropped" onPress={none} />
        <Button key="row" onPress={none}>a<Text dimColor>b</Text></Button>
        <Button key="card" onPress={none}><Box><Text>a</Text><Text>b</Text></Box></Button>
      </Box>
    ),
    leaves: () => (
      <Box>
        <Input key="field" label="Name" value="Ada" onSubmit={none} />
        <Select key="pick" label="Sort" value="a" options={[{ value: 'a', label: 'A', extra: 1 }]} onSelect={none} />
        <Link href="https://example.com" label="site" />
        <Code source="let a" language="js" />
        <Markdown key="notes" text="*hi*" />
      </Box>
    ),
    stamps: () => (
      <Box>
        <Text hover={{ scope: 'row', bold: true }}>a</Text>
        <Raster key="grid" columns={1} rows={1} cells={cell(65)} />
        <Image source={{ rgba: 'AAAAAA==', width: 1, height: 1 }} columns={1} rows={1} alt="dot" />
      </Box>
    ),
    svg: () => <Svg source="<svg></svg>" alt="blank" />,
    weights: () => <Box><Text bold>a</Text><Text weight="bold">b</Text><Text bold weight="regular">c</Text></Box>,
    links: () => <Box><Link href="http://example.com" /><Link href="">blank</Link></Box>,
    border: () => <Box borderStyle="dotted" overflowY="scroll" />,
    diffs: () => <Box><Code format="diff" source={'@@ -1 +1 @@\n-a\n+b'} /><Code format="diff" source={'-a\n+b'} /></Box>,
    progress: () => <Progress label="Build" value={999} max={1000} />,
    running: () => <Progress label="Build" />,
    long: () => <Box><Text>{'a'.repeat(100_001)}</Text><Text>b</Text></Box>,
    deepest: () => nest(32),
    wrapped: () => <Box borderStyle="round">{beneath}</Box>,
    button: () => <Button label="Go" onPress={none} />,

    'an unknown element': () => ({ type: 'Table' }),
    'an unknown prop': () => <Box maxWidth={3} />,
    'a prop of the wrong kind': () => <Text bold={1} />,
    'a word outside the choices': () => <Box flexDirection="down" />,
    'a width that is no percentage': () => <Box width="auto" />,
    'a negative size': () => <Box height={-1} />,
    'an empty color': () => <Text color="" />,
    'a Box in a Text': () => <Text><Box /></Text>,
    'a fragment in a Text': () => <Text><>a</></Text>,
    'an escape sequence in text': () => <Text>{'\x1b[31m'}</Text>,
    'an escape sequence in a label': () => <Button key="k" label={'\x1b[31m'} onPress={none} />,
    'too many levels': () => nest(33),
    'too many nodes': () => <Box>{Array.from({ length: 20_001 }, () => <Box />)}</Box>,
    'two Inputs with one key': () => <Box><Input key="k" onSubmit={none} /><Input key="k" onSubmit={none} /></Box>,
    'an option listed twice': () => <Select key="k" options={[{ value: 'a' }, { value: 'a' }]} onSelect={none} />,
    'a Button that no constructor made': () => ({ type: 'Button', props: { key: 'k', label: 'k' } }),
    'a hover with no keyed Box': () => <Text hover={{ bold: true }} />,
    'a hover that would add a border': () => <Box key="k" hover={{ borderStyle: 'round' }} />,
    'a hover that reveals what is shown': () => <Box key="k" hover={{ display: 'flex' }} />,
    'two Boxes that scroll': () => <Box><Box overflowY="scroll" /><Box overflowY="scroll" /></Box>,
    'a sized Box around what is beneath': () => <Box width={3}>{beneath}</Box>,
    'too few cells': () => <Raster key="k" columns={2} rows={1} cells={cell(65)} />,
    'a wide character in a cell': () => <Raster key="k" columns={1} rows={1} cells={cell(0x4e00)} />,
    'a PNG that is none': () => <Image source={{ png: 'AAAA' }} columns={1} rows={1} alt="a" />,
    'an element of another surface': () => ({ type: 'Svg', props: { source: '<svg></svg>', alt: 'a' } }),
  }
}
