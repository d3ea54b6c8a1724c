import type { Bottom } from '../../chain/dispatch.ts'
import { Future, type Routine, start } from '../../chain/future.ts'
import { messageOf } from '../../events/data.ts'
import type { Program } from '../program.ts'
import type { Notes } from '../session.ts'
import type { Line } from '../wire/peer.ts'
import type {
  DispatchReply,
  DispatchRequest,
  EngineHost,
  EngineSandbox,
  Listening,
  SentMod,
} from '../wire/protocol.ts'
import { Channel } from './channel.ts'
import { coreService } from './core-service.ts'
import type { LoadableMod } from './instance.ts'
import { Loader } from './loader.ts'
import { reportUnhandledRejections } from './realm.ts'
import { scheduler } from './scheduler.ts'
import type { ServiceFactory } from './service.ts'
import { type Surroundings, World } from './world.ts'

/** The main loop of an engine's sandbox: it keeps a world for each of the host's sessions. */
export function serveSessions(services: readonly ServiceFactory[]): void {
  const programs = new Map<number, Program>()
  const loaders = new Map<number, Loader>()

  const withProgram = (mod: SentMod): LoadableMod => ({
    ...mod,
    program: programs.get(mod.program) as Program,
  })

  function loaderOf(session: number): Loader {
    const loader = loaders.get(session)
    if (!loader) throw new Error('The session has ended.')
    return loader
  }

  function listing(session: number): Listening[] {
    const instances = loaders.get(session)?.world.instances ?? []
    return instances.flatMap(({ activeHooks, tier }) => activeHooks.map(({ pattern }) => ({ pattern, tier })))
  }

  const channel = new Channel<EngineSandbox, EngineHost>(
    {
      define: ({ key, program }) => void programs.set(key, program),
      forget: key => void programs.delete(key),
      dispatch,

      open({ session, mods, wantsCalls, started, ...facts }) {
        const loader = new Loader(
          new World({ ...facts, ...linesOf(session, wantsCalls) }, [coreService, ...services]),
        )
        loaders.get(session)?.world.close()
        loaders.set(session, loader)
        return start(loader.load(mods.map(withProgram), started)).map(problems => ({
          problems,
          hooks: listing(session),
        }))
      },

      reload: ({ session, mod, started }) => start(loaderOf(session).reload(withProgram(mod), started)),

      command({ session, name, args }) {
        const command = loaderOf(session).world.commands[name]
        if (!command) throw new Error(`The sandbox has no command ${name}.`)
        return command(args)
      },

      move({ session, cwd }) {
        const world = loaders.get(session)?.world
        if (world) world.cwd = cwd
      },

      close: ({ session }) => start(close(session)),
    },
    true,
  )
  const { peer } = channel

  function* close(session: number): Routine {
    // A rejection that a mod left unhandled is reported while there is still someone to hear it.
    yield* scheduler.tick()
    yield* scheduler.tick()
    loaders.get(session)?.world.close()
    loaders.delete(session)
  }

  function linesOf(
    session: number,
    wantsCalls: boolean,
  ): Omit<Surroundings, 'cwd' | 'surface' | 'overrides' | 'nouns' | 'events'> {
    return {
      serve: (input, line) =>
        peer.ask('serve', { session, event: line.dispatch.event, input, scope: line.dispatch.scope }, line),
      report: problem => peer.tell('report', { session, problem }),
      announce: (topic, news) => peer.tell('news', { session, topic, news }),
      onSettled: wantsCalls ? call => peer.tell('settled', { session, call }) : undefined,
      onHooksChanged: () => peer.tell('listening', { session, hooks: listing(session) }),
    }
  }

  function dispatch(request: DispatchRequest, { cancel, sink }: Line): Future<DispatchReply> {
    const { session, ticket, event, input, scope, skipsUsers, boundMs } = request
    const loader = loaderOf(session)
    const notes: Notes | undefined = request.wantsNotes ? { steps: [], problems: [] } : undefined
    const arrivals: Future[] = []
    const bottom: Bottom = (arrived, line) => {
      const arrival = {
        session,
        ticket,
        number: arrivals.length,
        ...(arrived !== input && { input: arrived }),
      }
      const answer = peer.ask('arrive', arrival, line)
      arrivals.push(answer)
      return answer
    }

    const reply = new Future<DispatchReply>()
    const options = { bottom, cancel, sink, scope, notes, skipsUsers, boundMs }
    loader.world.raise(event, input, options).onSettled(({ state, value, error }) => {
      const echo = arrivals.findIndex(
        one => one.state === state && one.value === value && one.error === error,
      )
      const ending = state === 'resolved' ? { outcome: value } : { error: messageOf(error) }
      reply.resolve({
        ...(echo < 0 || state === 'rejected' ? ending : undefined),
        ...(echo >= 0 && { echo }),
        notes,
      })
    })
    return reply
  }

  reportUnhandledRejections()
  channel.start()
}
