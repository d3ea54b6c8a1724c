import type { Bottom } from '../../chain/dispatch.ts'
import type { ClassicEvent } from '../../events/classic/table.ts'
import type { TestCase } from './test-case.ts'

/** The bottom of `classic.*` that crosses to the host, where the plugin's own handlers run. */
export function realHandlers({ file, test }: TestCase): Bottom {
  return (input, { dispatch }) => {
    const event = dispatch.event.replace('classic.', '') as ClassicEvent
    return file.channel.peer.ask('classic', { event, input, options: test.options }).map(answer => {
      for (const found of answer.problems) dispatch.report(found)
      return answer.result
    })
  }
}
