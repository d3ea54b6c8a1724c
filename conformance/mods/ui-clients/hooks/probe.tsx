import { shared } from './shared'

let calls = 0

/** Shows all that it was given, as JSON. `props.mode` picks a behaviour. */
export default function Probe(props: any, surface: any) {
  const { Box, Text, Button } = surface.elements
  const { state, columns, rows, beneath, isWindowFocused, isMotionReduced } = surface
  const note = (what: unknown) => surface.setState([...(surface.state ?? []), what])
  calls++
  if (props.mode === 'throws') throw new Error('boom\nagain')
  if (props.mode === 'spins') for (;;);
  if (props.mode === 'draws badly') return <Text><Box /></Text>
  if (props.mode === 'loops' || (props.mode === 'settles' && calls < 4)) note('again')
  if (props.mode === 'ticks' && !state) {
    surface.setState([])
    surface.every(100, () => note('a'))
    const stop = surface.every(150, () => {
      note('b')
      stop()
    })
  }
  surface.onPointer(note)
  surface.onKey((event: any) => {
    if (event.key === 'x') throw new Error('boom')
    if (event.key !== 'p') return note(event)
    surface.post('first')
    surface.post('second')
  })
  const seen = { calls, props, state, columns, rows, beneath, isWindowFocused, isMotionReduced, owner: shared.owner }
  return (
    <Box>
      <Text>{JSON.stringify(seen)}</Text>
      <Button key="inner" label="Inner" onPress={() => note('pressed')} />
    </Box>
  )
}
