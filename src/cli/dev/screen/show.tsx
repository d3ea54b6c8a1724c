import { render } from 'ink'
import type { Playground } from '../playground.ts'
import type { Tty } from '../tty/tty.ts'
import { App } from './app.tsx'
import { compose } from './compose.ts'
import type { Scene } from './scene.ts'

export interface Screen {
  /** The frame for the playground as it is now, which may not be on screen yet. */
  readonly scene: Scene
  /** Rejects if Ink fails. */
  readonly failure: Promise<never>
  close(): void
}

/** However fast things change, this much time is left between two frames for the work itself. */
const REST_MS = 20

/** Keeps the terminal showing the playground. */
export function showScreen(playground: Playground, tty: Tty): Screen {
  const { stdout } = tty
  let scene: Scene | undefined
  let timer: NodeJS.Timeout | undefined
  let paintedAt = 0

  function current(): Scene {
    playground.size = { columns: stdout.columns || 80, rows: stdout.rows || 24 }
    scene ??= compose(playground)
    return scene
  }

  function onChange(): void {
    scene = undefined
    timer ??= setTimeout(paint, Math.max(0, paintedAt + REST_MS - performance.now()))
  }

  function paint(): void {
    timer = undefined
    ink.rerender(<App scene={current()} />)
    paintedAt = performance.now()
  }

  playground.colorDepth = stdout.getColorDepth()
  // In debug mode Ink writes each frame whole, and leaves the terminal to `tty`.
  const ink = render(<App scene={current()} />, {
    stdout: tty.frames(),
    debug: true,
    patchConsole: false,
    isScreenReaderEnabled: false,
  })
  playground.on('change', onChange)
  stdout.on('resize', onChange)
  return {
    get scene() {
      return current()
    },
    failure: new Promise((_, reject) => ink.waitUntilExit().catch(reject)),
    close() {
      playground.off('change', onChange)
      stdout.off('resize', onChange)
      clearTimeout(timer)
      ink.unmount()
    },
  }
}
