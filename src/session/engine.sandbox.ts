import { serveSessions } from '../mods/sandbox/sessions.ts'
import { stampService } from '../nouns/stamps.ts'
import { stateService } from '../nouns/state.ts'
import { uiService } from '../ui/live/service.ts'

serveSessions([stampService, stateService, uiService])
