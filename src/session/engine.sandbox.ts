import { serveSessions } from '../mods/sandbox/sessions.ts'
import { stateService } from '../nouns/state.ts'

serveSessions([stateService])
