import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Environment } from '../../config/types.ts'
import { pathWithin } from '../../system/paths.ts'

/** What finds programs and their libraries. Nothing else is passed on, so no key is. */
const PASSED_ON =
  /^(?:PATH|PATHEXT|SYSTEMROOT|COMSPEC|LANG|LC_ALL|TZ|USER|LOGNAME|SHELL|NODE_PATH|PYTHONPATH|PYTHONUSERBASE|VIRTUAL_ENV|PYENV_ROOT|PYENV_VERSION|ASDF_DATA_DIR|MISE_DATA_DIR|VOLTA_HOME|CLAUDE_CODE_GIT_BASH_PATH)$/i

/** A throwaway project and HOME, for hooks that run for real with no agent. */
export class Scratch {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'hookchain-')))
  readonly home = join(this.root, 'home')
  readonly dataDir = join(this.root, 'data')
  readonly project: string
  /** All that hooks inherit. */
  readonly env: Environment

  constructor(inherited: Environment, projectName = 'project') {
    const temporary = join(this.root, 'tmp')
    const passed = Object.entries(inherited).filter(([name]) => PASSED_ON.test(name))
    this.project = join(this.root, projectName)
    this.env = { ...Object.fromEntries(passed), HOME: this.home, USERPROFILE: this.home, TMPDIR: temporary }
    for (const folder of [this.project, join(this.home, '.claude'), temporary])
      mkdirSync(folder, { recursive: true })
  }

  remove(): void {
    if (process.platform === 'linux') this.#endDaemons()
    unlock(this.root)
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 })
  }

  /** A daemon has left its handler's process tree, and only its working folder still shows whose it is. */
  #endDaemons(): void {
    for (const pid of readdirSync('/proc').map(Number).filter(Boolean)) {
      try {
        if (pathWithin(this.root, readlinkSync(`/proc/${pid}/cwd`)) !== undefined)
          process.kill(pid, 'SIGKILL')
      } catch {
        // It has ended, or it is another user's.
      }
    }
  }
}

/** A copy of a read-only folder is read-only too, and nothing in it could be removed. It follows no link. */
function unlock(folder: string): void {
  chmodSync(folder, 0o700)
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) unlock(join(folder, entry.name))
}
