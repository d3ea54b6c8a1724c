import { errorCode } from '../system/errors.ts'

/** Words the failure of a system call so that it ends in `failed: CODE`, which mods test for. */
export function failure(doing: string, error: unknown): unknown {
  const code = errorCode(error)
  return code === undefined ? error : new Error(`${doing} failed: ${code}`, { cause: error })
}

export function describeFailure<T>(doing: string, work: Promise<T>): Promise<T> {
  return work.catch(error => Promise.reject(failure(doing, error)))
}
