import { Box, Text, Transform } from 'ink'
import type { ReactElement } from 'react'
import stringWidth from 'string-width'
import { type Border, INSET, type Panel, type Scene } from './scene.ts'

export function App({ scene: { columns, rows, panels } }: { readonly scene: Scene }): ReactElement {
  return (
    <Box width={columns} height={rows}>
      {panels.map(panel => panel.rows > 0 && <PanelView key={panel.id} panel={panel} />)}
    </Box>
  )
}

function PanelView({
  panel: { x, y, columns, rows, lines, border },
}: {
  readonly panel: Panel
}): ReactElement {
  return (
    <Box position="absolute" marginLeft={x} marginTop={y} width={columns} height={rows}>
      {border ? <Framed {...{ border, columns, rows, lines }} /> : <Lines x={0} y={0} lines={lines} />}
    </Box>
  )
}

function Framed(
  props: Pick<Panel, 'columns' | 'rows' | 'lines'> & { readonly border: Border },
): ReactElement {
  const { border, columns, rows, lines } = props
  const { color, title, corner, foot } = border
  // Padding covers whatever the panel floats over.
  const padded = lines.map(line => ` ${line}${' '.repeat(Math.max(0, columns - 3 - stringWidth(line)))}`)
  const atRight = (label: string): number => columns - INSET.x - stringWidth(label) - 2
  return (
    <>
      <Box width={columns} height={rows} borderStyle="round" borderColor={color} />
      <Lines x={1} y={INSET.y} lines={padded} />
      {title && <Lines x={INSET.x} y={0} lines={[` ${title} `]} />}
      {corner && <Lines x={atRight(corner)} y={0} lines={[` ${corner} `]} />}
      {foot && <Lines x={atRight(foot)} y={rows - 1} lines={[` ${foot} `]} />}
    </>
  )
}

/** Lines that already fit. They go in as a transform, because Ink remembers for ever each text that it measures. */
function Lines({ x, y, lines }: Pick<Panel, 'x' | 'y' | 'lines'>): ReactElement {
  return (
    <Box position="absolute" marginLeft={x} marginTop={y}>
      <Transform transform={(_, row) => lines[row] ?? ''}>
        <Text>{lines.map(() => '.').join('\n')}</Text>
      </Transform>
    </Box>
  )
}
