import { Future } from '../../chain/future.ts'
import { Pipe } from '../../chain/pipe.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { EVENTS } from '../../events/table.ts'
import { toPlain } from '../../mods/copy.ts'
import { callerFor } from '../../mods/sandbox/calls.ts'
import { splitName } from '../../mods/sandbox/noun-table.ts'
import type { Convert } from '../../mods/sandbox/realm.ts'
import { scheduler } from '../../mods/sandbox/scheduler.ts'
import { uiNoun } from '../mount/ui-noun.ts'
import { completeInput } from './stand-ins.ts'
import type { TestCase } from './test-case.ts'

const NOT_RAISED = ['engine.create', 'plugin.register', 'ui.resolve', 'ui.fault', 'classic.PreToolUse']
const RAISED = Object.keys(EVENTS).filter(
  event => EVENTS[event]?.kind !== 'call' && !NOT_RAISED.includes(event),
)

/** A test's `$`, which raises events as the engine does. */
export function engineDollar(test: TestCase): object {
  const { realm } = test.file
  const $ = realm.runtime.object() as Record<string, Record<string, unknown>>
  for (const event of test.file.subject.runsHandlers ? [...RAISED, 'classic.PreToolUse'] : RAISED) {
    const [noun, method] = splitName(event)
    $[noun] ??= realm.runtime.object()
    $[noun][method] = realm.expose((input: unknown) => raise(test, event, input))
  }
  const run = (work: () => unknown, convert?: Convert): Promise<unknown> => act(test, work, convert)
  Object.assign($.ui as object, uiNoun(test.screen, realm, run))
  return $
}

/**
 * A promise, in the test's context, for what `work` gives once the plugins are loaded.
 * It waits for all that `work` set off, so that a test need not guess how many steps a notice takes.
 */
function act(test: TestCase, work: () => unknown, convert?: (value: unknown) => unknown): Promise<unknown> {
  const { realm } = test.file
  test.closeRegistration()
  const begin = (): Future => {
    const quiet = new Future()
    const done = test.loaded().map(work)
    done.onSettled(() => scheduler.idle().onSettled(() => quiet.follow(done)))
    return quiet
  }
  return realm.promise(callerFor(undefined), begin, convert ?? (value => realm.import(value)))
}

function raise(test: TestCase, event: string, given: unknown): unknown {
  const { world, file } = test
  const plain = Future.of(() => toPlain(given))
  const input = (): Fields => {
    const value = plain.take()
    return completeInput(world, event, isFields(value) ? value : {})
  }
  if (!world.isStream(event)) return act(test, () => world.raise(event, input()))

  test.closeRegistration()
  const pipe: Pipe = new Pipe(sink =>
    test.loaded().map(() => world.raise(event, input(), { sink, cancel: pipe.cancel })),
  )
  return file.realm.stream(
    () => callerFor(undefined),
    pipe,
    value => file.realm.import(value),
    () => pipe.cancel.abort(),
  )
}
