// Each session has its own instance of this module, so conversations never count against each other.
let streak = { call: '', failures: 0 }

export function register(on, { attempts }) {
  on('tool.call', async (_$, e, next) => {
    const call = JSON.stringify({ ...e, tool_use_id: undefined })
    const failures = call === streak.call ? streak.failures : 0
    if (failures >= attempts) return { deny: `This call failed ${failures} times in a row. Try another way.` }

    const outcome = await next(e)
    streak = { call, failures: outcome.isError ? failures + 1 : 0 }
    return outcome
  })
}
