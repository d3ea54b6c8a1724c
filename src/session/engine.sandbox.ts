import { serveSessions } from '../mods/sandbox/sessions.ts'
import { stateService } from '../nouns/state.ts'
import { Stage } from '../ui/stage.ts'

serveSessions([stateService, world => new Stage(world).service()])
