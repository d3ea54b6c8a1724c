import type { Fields } from '../../events/data.ts'
import { pick } from '../../events/methods/arguments.ts'
import { MethodCall } from '../../mods/sandbox/calls.ts'
import type { Service } from '../../mods/sandbox/service.ts'

/** Claude Code's kit treats a plugin's `$.agent.spawn` as a call of the Agent tool, and mods' tests are written to that. */
export function spawnService(): Service {
  return {
    prepare: { 'agent.spawn': e => ({ ...e, tool: 'Agent', run_in_background: true }) },
    methods: {
      'agent.spawn'(instance, task, args) {
        const call = new MethodCall(instance, task, 'agent.spawn', args)
        return call.promise(answer => instance.realm.import(spawned(answer as Fields, args[0])))
      },
    },
  }
}

function spawned({ deny, result }: Fields, request: unknown): Fields {
  if (deny !== undefined) return { deny }
  const model = pick(result, 'resolvedModel').resolvedModel ?? pick(request, 'model').model
  return { model: typeof model === 'string' ? model : 'inherit', ...pick(result, 'agentId') }
}
