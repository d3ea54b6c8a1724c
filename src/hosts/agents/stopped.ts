/** A hook dropped the prompt, or ended the run. `message` is its reason, for the person to see. */
export class StoppedByHookError extends Error {
  override readonly name = 'StoppedByHookError'
}
