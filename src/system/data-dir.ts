import { homedir } from 'node:os'
import { isAbsolute, join } from 'node:path'

/** Where this platform keeps a program's data. */
export function defaultDataDir(): string {
  const { LOCALAPPDATA, XDG_DATA_HOME = '' } = process.env
  if (process.platform === 'win32') return join(LOCALAPPDATA || join(homedir(), 'AppData/Local'), 'hookchain')
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support/hookchain')
  return join(isAbsolute(XDG_DATA_HOME) ? XDG_DATA_HOME : join(homedir(), '.local/share'), 'hookchain')
}
