import type { Register } from 'claude-code'
import { LANGUAGE } from './language'
import { WEB } from './web'

const PROBES: Record<string, () => unknown> = { ...LANGUAGE, ...WEB }

export const register: Register = on => {
  on('attribution.text', async ($, e) => {
    try {
      return { text: JSON.stringify(await PROBES[e.text]()) }
    } catch (error) {
      return { text: JSON.stringify(`threw ${error}`) }
    }
  })
}
