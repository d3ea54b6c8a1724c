import type { Register } from 'claude-code'

export const register: Register = on => {
  on('attribution.text', async ($, e) => {
    const result = await $.session.append({ message: { type: 'user', content: [{ type: 'text', text: e.text }] } })
    return { text: JSON.stringify(result) }
  })
}
