import { existsSync } from 'node:fs'
import { machine, release, type } from 'node:os'
import { delimiter, join } from 'node:path'
import type { Environment } from '../../config/types.ts'
import type { Fields } from '../../events/data.ts'

const EXTENSIONS = process.platform === 'win32' ? ['.exe', '.cmd'] : ['']

export function describeMachine(env: Environment): Fields {
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean)
  const isOnPath = (name: string): boolean =>
    folders.some(folder => EXTENSIONS.some(extension => existsSync(join(folder, name + extension))))
  return {
    sysname: type(),
    release: release(),
    machine: machine(),
    packageManagers: ['npm', 'yarn', 'pnpm'].filter(isOnPath),
    runtimes: ['bun', 'deno', 'node'].filter(isOnPath),
  }
}

export function platformName(): string {
  if (process.platform === 'darwin') return 'macos'
  if (process.platform === 'win32') return 'windows'
  if (process.platform !== 'linux') return 'unknown'
  return /microsoft/i.test(release()) ? 'wsl' : 'linux'
}
