// What the client and the resident process say to each other. The client loads this at every event, so it
// imports nothing.

/** One line of JSON. */
export interface Request {
  /** The folder of the client's own program, which tells one installation of hookchain from another. */
  readonly program: string
  /** The folder that the agent works in. */
  readonly cwd: string
  readonly env: Readonly<Record<string, string | undefined>>
  /** What the agent wrote to its hook's stdin. */
  readonly payload: string
}

/** One line of JSON, after any number of heartbeats. With neither key, no hook has run and a new process must be asked. */
export interface Reply {
  /** What the hook should print. */
  readonly output?: string
  readonly error?: string
}

export const HEARTBEAT = ' '
export const HEARTBEAT_MS = 2000

/** A process that has been quiet for this long is stuck. */
export const SILENCE_MS = 30_000

/** The client gives up before the agent does, since Gemini CLI runs the tool when a hook times out. */
export const CLIENT_DEADLINE_MS = 15 * 60_000
export const AGENT_TIMEOUT_MS = CLIENT_DEADLINE_MS + 60_000

/**
 * Relative to the bridges' folder, which both sides make their working folder: a socket's whole path may be
 * only about 100 bytes long.
 */
export function socketOf(agent: string): string {
  return `${agent}.sock`
}

/** The stderr of the latest resident process, beside its socket. */
export function logOf(agent: string): string {
  return `${agent}.log`
}
