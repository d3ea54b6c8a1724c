import { serveSessions } from '../mods/sandbox/sessions.ts'
import { stampService } from '../nouns/stamps.ts'
import { stateService } from '../nouns/state.ts'
import { Stage } from '../ui/stage.ts'

serveSessions([stampService, stateService, world => new Stage(world).service()])
