// Random chains, run through the real sandbox, against a small model of the rules.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startSession } from '../support/engine.ts'
import { makePlugin } from '../support/project.ts'

const TIERS = ['prepend', 'user', 'append', 'builtin', 'core']
const TARGETS = { prepend: ['user', 'append', 'builtin', 'core'], append: ['core'], user: [], builtin: [] }
const ACTS = [
  'pass',
  'rewrite',
  'twice',
  'answer',
  'throw',
  'nothing',
  'misshape',
  'throwAfter',
  'badRewrite',
]
const RESCUES = ['decline', 'decline', 'answer', 'throw', 'resume']

/** Every hook reads what to do from the event, so one engine runs many chains. */
const source = (tier, ids) => `
async function act(id, e, next) {
  const own = { ...e, text: e.text + '>' + id }
  switch (e.plan[id].act) {
    case 'pass': return next(e)
    case 'rewrite': return { text: (await next(own)).text + '<' + id }
    case 'twice': return { text: (await next(e)).text + '+' + (await next(own)).text }
    case 'answer': return { text: id }
    case 'nothing': return undefined
    case 'misshape': return { text: 5 }
    case 'badRewrite': return next({ ...e, text: 5 })
    case 'throwAfter': await next(own)
    case 'throw': throw new Error(id)
  }
}
async function rescue(id, e, next) {
  switch (e.plan[id].rescue) {
    case 'answer': return { text: 'caught:' + id + ':' + next.called }
    case 'resume': return { text: (await next(e)).text + '!' + id }
    case 'throw': throw new Error(id)
  }
}
export const register = on => {
  for (const [at, id] of ${JSON.stringify(ids)}.entries()) {
    on('attribution.text', { plan: { [id]: { match: at % 2 ? /^yes$/ : 'yes' } } }, ($, e, next) => {
      ${TARGETS[tier].map(to => `if (e.plan[id].act === '${to}') return next.to(e, '${to}')`).join('\n')}
      return act(id, e, next)
    }).catch(($, e, next) => rescue(id, e, next))
  }
}`

function isBypassed(hook, { by, to }) {
  if (to === 'user') return hook.tier === 'prepend' && hook.plugin !== by.plugin
  const rank = TIERS.indexOf(hook.tier)
  return TIERS.indexOf(by.tier) < rank && rank < TIERS.indexOf(to)
}

/** What the chain should answer, and the texts that should reach its bottom. */
function model(hooks, plan) {
  const reached = []
  function descend(from, text, bypasses, around) {
    const at = hooks.findIndex(
      (hook, index) =>
        index >= from && plan[hook.id].match === 'yes' && !bypasses.some(one => isBypassed(hook, one)),
    )
    if (at < 0) {
      reached.push(text)
      return `${text}|end`
    }
    const hook = hooks[at]
    const { id } = hook
    const { act } = plan[id]
    const siblings = [...around.filter(one => one.plugin === hook.plugin), hook]
    const next = (given, more = []) => descend(at + 1, given, [...bypasses, ...more], siblings)

    if (act === 'pass') return next(text)
    if (act === 'rewrite') return `${next(`${text}>${id}`)}<${id}`
    if (act === 'twice') return `${next(text)}+${next(`${text}>${id}`)}`
    if (act === 'answer') return id
    if (TIERS.includes(act)) return next(text, [{ by: hook, to: act }])

    const kept = act === 'throwAfter' ? next(`${text}>${id}`) : undefined
    for (const sibling of siblings) {
      const { rescue } = plan[sibling.id]
      if (rescue === 'answer') return `caught:${sibling.id}:${kept !== undefined}`
      if (rescue === 'resume') return `${kept ?? next(text)}!${sibling.id}`
    }
    return kept ?? next(text)
  }
  return { text: descend(0, 'x', [], []), reached }
}

const layout = fc.array(fc.record({ tier: fc.constantFrom(...TIERS.slice(0, -1)), count: fc.nat(2) }), {
  minLength: 2,
  maxLength: 5,
})

test.each(fc.sample(layout, { seed: 7, numRuns: 8 }).map(plugins => [plugins]))(
  'chain %# follows the model',
  async plugins => {
    const named = plugins.map(({ tier, count }, at) => ({
      tier,
      plugin: `p${at}`,
      ids: Array.from({ length: count + 1 }, (_, index) => `p${at}h${index}`),
    }))
    const { session, records } = await startSession({
      plugins: named.map(({ tier, plugin, ids }) => ({
        tier,
        path: makePlugin(plugin, { register: source(tier, ids) }),
      })),
    })
    const hooks = named
      .toSorted((a, b) => TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier))
      .flatMap(({ ids, ...plugin }) => ids.map(id => ({ id, ...plugin })))
    const step = ({ tier }) =>
      fc.record({
        match: fc.constantFrom('yes', 'yes', 'yes', 'no'),
        act: fc.constantFrom(...ACTS, ...TARGETS[tier]),
        rescue: fc.constantFrom(...RESCUES),
      })
    const plans = fc.record(Object.fromEntries(hooks.map(hook => [hook.id, step(hook)])))

    const agrees = fc.asyncProperty(plans, async plan => {
      const reached = []
      const core = ({ text }) => {
        reached.push(text)
        return { text: `${text}|end` }
      }
      const { text } = await session.dispatch('attribution.text', { kind: 'pr', text: 'x', plan }, { core })
      expect({ text, reached }).toEqual(model(hooks, plan))
      // Nothing is silent: every hook is in the record, whatever became of it.
      expect(records.at(-1).steps.length).toBeGreaterThanOrEqual(hooks.length)
    })
    await fc.assert(agrees, { seed: 11, numRuns: 150 })
  },
)
