import { start } from '../chain/future.ts'
import { Channel } from '../mods/sandbox/channel.ts'
import { reportUnhandledRejections } from '../mods/sandbox/realm.ts'
import { TestFile } from './kit/test-file.ts'
import type { KitHost, KitSandbox, Subject } from './protocol.ts'

let subject: Subject

const channel: Channel<KitSandbox, KitHost> = new Channel<KitSandbox, KitHost>(
  {
    begin(given) {
      subject = given
    },
    runFile: ({ program, filter, skip }) => start(new TestFile(program, subject, channel).run(filter, skip)),
  },
  false,
)

reportUnhandledRejections()
channel.start()
