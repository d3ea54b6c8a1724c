import { setImmediate as yielding } from 'node:timers/promises'
import { calls, insist, sessions } from './ledger.js'

const PATIENCE_MS = 90_000

/** A crash may cost a call, but only in the open. */
export const isCrash = text => /The sandbox that runs mods/.test(text)

/** One tenant, with one session at a time. It checks every outcome that it gets. */
export class Client {
  #visits = 0
  #lastSaved = 0
  #turn = Promise.resolve()

  constructor(engine, name, cwd) {
    Object.assign(this, { engine, name, cwd })
  }

  async restart() {
    await this.end()
    while (!this.session) {
      const options = { cwd: this.cwd, storeScope: this.name, env: { PATH: process.env.PATH } }
      this.session = await this.survive('a session did not start', this.engine.startSession(options))
      sessions.add(this.session ? 'started' : 'lost to a crash while starting')
    }
  }

  async end() {
    const ending = this.session?.end()
    this.session = undefined
    await this.survive('a session did not end', ending)
  }

  /** Waits for work that may fail through a crash, but in no other way. */
  async survive(violation, work) {
    const timer = setTimeout(() => {
      insist(false, 'the host hung', violation)
      process.exit(1)
    }, PATIENCE_MS)
    try {
      return await work
    } catch (error) {
      insist(isCrash(error.message), violation, error)
    } finally {
      clearTimeout(timer)
    }
  }

  /**
   * Makes one call. `refusal` is what its denial must say, if a guard must refuse it.
   * `mostRuns` is above 1 when a hook asks for a second run, and `excuse` is a denial that it may get.
   */
  async call({ tool = 'Bash', input, refusal, mostRuns = 1, excuse, signal, isHeld }) {
    const token = {}
    const evidence = { tool, input }
    let runs = 0
    let isSettled = false
    const run = async () => {
      insist(!refusal, 'a refused call ran', evidence)
      insist(++runs <= mostRuns, 'a tool ran twice unasked', evidence)
      insist(!isSettled, 'a tool ran after its call had ended', evidence)
      await yielding()
      return token
    }
    const call = { tool, input, signal }
    const pending = isHeld ? this.#hold(call, run) : this.session.callTool(call, run)
    const aborted = error => (signal?.aborted ? { isAborted: true } : Promise.reject(error))
    const outcome = (await this.survive('a call was rejected', pending.catch(aborted))) ?? {}
    isSettled = true

    const { deny = '', result, isAborted } = outcome
    const kind = isAborted ? 'aborted' : isCrash(deny) ? 'denied by a crash' : deny ? 'refused' : 'ran'
    calls.add(kind)
    if (kind === 'ran')
      insist(!refusal && result === token, 'a call got a wrong result', { ...evidence, outcome })
    if (kind === 'refused')
      insist(refusal?.test(deny) || excuse?.test(deny), 'a call got a wrong denial', { ...evidence, deny })
  }

  /** Asks a mod what it remembers. Visits take turns, so that the store's last acknowledged write is known. */
  visit(ballast = '') {
    this.#turn = this.#turn.then(() => this.#visit(ballast))
    return this.#turn
  }

  async #visit(ballast) {
    const visit = { tenant: this.name, number: ++this.#visits, ballast }
    const pending = this.session.callTool({ tool: 'Whoami', input: { session: this.session.id, visit } })
    const { deny, result } = (await this.survive('a call was rejected', pending)) ?? {}
    calls.add(deny ? 'denied by a crash' : result?.isSaved ? 'stored' : 'told that the store failed')
    if (deny) return insist(isCrash(deny), 'a call got a wrong denial', deny)

    const { sessions: seen, stored: { tenant = this.name, number = 0 } = {}, isSaved } = result
    insist(String(seen) === this.session.id, "a session saw another's module state", result)
    insist(tenant === this.name, "a session saw another's store", { tenant, reader: this.name })
    insist(number >= this.#lastSaved, 'an acknowledged write was lost', {
      number,
      lastSaved: this.#lastSaved,
    })
    if (isSaved) this.#lastSaved = visit.number
  }

  async #hold(call, run) {
    const held = await this.session.beginTool(call)
    return 'finish' in held ? held.finish(await run()) : held
  }
}
