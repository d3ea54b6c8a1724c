import type { Register } from 'claude-code'
import { screens } from './screens'

export const register: Register = on => {
  on('ui.render', async ($, e: any, next) => screens($.ui.resolve(e), await next(e))[e.props.title]())
}
