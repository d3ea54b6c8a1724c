import { once } from 'node:events'
import { constants } from 'node:os'
import { messageOf } from '../events/data.ts'
import { type DevFlags, setupOf } from './dev/host/setup.ts'
import { Controller } from './dev/input/controller.ts'
import { Playground } from './dev/playground.ts'
import { showScreen } from './dev/screen/show.tsx'
import { readInput } from './dev/tty/input.ts'
import { Tty } from './dev/tty/tty.ts'
import { plain } from './terminal/plain.ts'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const

/** `hookchain dev`. Resolves to the exit code. */
export async function dev(dir: string | undefined, flags: DevFlags): Promise<number> {
  const { stdin, stdout } = process
  let playground: Playground
  try {
    const setup = setupOf(dir, flags)
    if (!stdin.isTTY || !stdout.isTTY)
      throw new Error('dev needs a terminal. In a script, fire events with `hookchain run`.')
    playground = new Playground(setup)
  } catch (error) {
    console.error(`hookchain: ${plain(messageOf(error))}`)
    return 1
  }

  const quit = once(playground, 'quit')
  for (const signal of SIGNALS) process.on(signal, () => playground.quit(128 + constants.signals[signal]))
  const tty = new Tty(stdin, stdout, () => playground.quit(128 + constants.signals.SIGHUP))
  const screen = showScreen(playground, tty)
  const controller = new Controller(playground, () => screen.scene)
  readInput(stdin, input => controller.hear(input))
  try {
    void playground.runner.begin()
    const [code] = await Promise.race([quit, screen.failure])
    return code
  } finally {
    screen.close()
    tty.restore()
    // A second signal does not wait for the end hooks.
    for (const signal of SIGNALS) process.on(signal, () => process.exit(128 + constants.signals[signal]))
    await playground.close()
  }
}
