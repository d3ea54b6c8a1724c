const OPENING = 'The hooks could not judge this'

/** Why an event is refused that a crash or a limit kept from the mods. */
export function unjudged(event: string, error: Error): string {
  return `${OPENING} ${event}. ${error.message}`
}

export function isUnjudged(reason: unknown): reason is string {
  return typeof reason === 'string' && reason.startsWith(OPENING)
}
