/** Why an event is refused that a failure, a crash or a limit kept from being judged. `who` is a plugin's name. */
export function unjudged(event: string, why: string, who = 'The hooks'): string {
  return `${who} could not judge this ${event}: ${why}`
}

export function isUnjudged(reason: unknown): reason is string {
  return typeof reason === 'string' && /^(The hooks|\S+) could not judge this /.test(reason)
}
