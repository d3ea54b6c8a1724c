import type { Finding } from '../finding.ts'
import type { Scene } from '../scene.ts'
import type { Job } from './job.ts'
import type { Resources } from './resources.ts'

/** All that a handler needs in order to run. */
export interface Task extends Scene {
  /** `stdin` as one line of JSON. */
  readonly json: string
  readonly job: Job
  readonly resources: Resources
  /** Reports a trap that does not keep the handler from running. */
  notice(finding: Finding): void
}
