// The agent's own file of hooks, of which the bridge's entries are one part.
import { lstatSync, mkdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parseTree } from 'jsonc-parser'
import { FileError, type Located } from '../../../config/files/document.ts'
import { parseJson } from '../../../config/files/json.ts'
import { Findings, Reader } from '../../../config/files/reader.ts'
import { readText } from '../../../config/files/text.ts'
import { type Fields, isFields } from '../../../events/data.ts'
import { AGENTS, type AgentName } from '../agents/index.ts'
import { commandFor, isBridgeCommand } from './command.ts'
import { append, isBlank, lengthAt, type Path, remove, replace } from './json-edits.ts'

/** By event, a group of one handler. */
export type Entries = ReadonlyMap<string, Fields & { readonly hooks: readonly [Fields] }>

interface Found {
  readonly event: string
  readonly path: Path
  readonly group: Located
}

export function entriesFor(name: AgentName, dataDir: string): Entries {
  const { events, handler } = AGENTS[name]
  return new Map(
    Object.entries(events).map(([event, row]) => [
      event,
      { ...(row.matcher && { matcher: row.matcher }), hooks: [handler(commandFor(name, dataDir, row), row)] },
    ]),
  )
}

/** The file's text, or an empty one. Throws a LoadError unless it can be edited without harm. */
export function readHooksFile(file: string): string {
  const findings = new Findings()
  const text = new Reader(findings, { kind: 'flag', name: '', isRequired: true }).attempt(file, () => {
    const read = readText(file) ?? ''
    if (read && !readFileSync(file).equals(Buffer.from(read)))
      throw new FileError('agent-file-unusable', 0, 'The file is not UTF-8.', 'Save it as UTF-8.')
    checkShape(parseJson(read, file).root)
    return read
  })
  if (text === undefined) throw findings.toError()
  return text
}

/** Leaves the file with exactly these entries of the bridge's. Resolves to whether that took an edit. */
export async function setEntries(name: AgentName, entries: Entries): Promise<boolean> {
  const { hooksFile, trustsByPosition } = AGENTS[name]
  const file = hooksFile()
  const original = readHooksFile(file)
  const text = withEntries(original, entries, trustsByPosition ? vacate : removeHandler)
  if (text !== original) await writeHooksFile(file, text)
  return text !== original
}

/** Keeps the file's mode, its owner and any link to it, even one whose target is yet to be made. */
async function writeHooksFile(file: string, text: string): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic')
  const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()
  const target = isLink ? resolve(realpathSync(dirname(file)), readlinkSync(file)) : file
  mkdirSync(dirname(target), { recursive: true })
  await writeFileAtomic(target, text)
}

/** An entry that stays is mended where it is. `takeOut` gets rid of the others. */
function withEntries(original: string, entries: Entries, takeOut: typeof removeHandler): string {
  const isNew = parseTree(original) === undefined
  if (isNew && entries.size === 0) return original
  let text = isNew ? `${original}${original.trim() && '\n'}{}\n` : original
  const found = findEntries(text)
  const kept = new Set<string>()
  for (const entry of found.toReversed()) {
    const wanted = entries.get(entry.event)
    const isFirst = found.find(({ event }) => event === entry.event) === entry
    if (wanted && isFirst && entry.group.at('hooks').items().length === 1) {
      kept.add(entry.event)
      if (!isDeepStrictEqual(entry.group.value, wanted)) text = replace(text, entry.path.slice(0, 3), wanted)
    } else {
      text = takeOut(text, entry.path)
    }
  }
  for (const [event, group] of entries) if (!kept.has(event)) text = addGroup(text, event, group)
  return text
}

/** The bridge's handlers, in the order of the file. */
export function findEntries(text: string): Found[] {
  return parseJson(text, '')
    .root.at('hooks')
    .entries()
    .flatMap(([event, groups]) =>
      (Array.isArray(groups.value) ? groups.items() : []).flatMap((group, outer) =>
        (Array.isArray(group.at('hooks').value) ? group.at('hooks').items() : []).flatMap((handler, inner) =>
          isBridgeCommand(handler.at('command').value)
            ? { event, group, path: ['hooks', event, outer, 'hooks', inner] }
            : [],
        ),
      ),
    )
}

function addGroup(text: string, event: string, group: Fields): string {
  const hooks = parseJson(text, '').root.at('hooks')
  if (!hooks.isPresent) return append(text, [], { [event]: [group] }, 'hooks')
  return hooks.at(event).isPresent
    ? append(text, ['hooks', event], group)
    : append(text, ['hooks'], [group], event)
}

/** Takes a handler out, and leaves a blank in its place if a later one would otherwise move up. */
function vacate(text: string, path: Path): string {
  const isLast = (depth: number): boolean => path[depth] === lengthAt(text, path.slice(0, depth)) - 1
  if (!isLast(4)) return replace(text, path, { type: 'command', command: 'true' })
  return isLast(2) ? removeHandler(text, path) : remove(text, path)
}

/** What is left empty goes too: the group, the event, and `hooks` itself. */
function removeHandler(original: string, path: Path): string {
  let text = remove(original, path)
  for (const [blank, part] of [
    [4, 3],
    [2, 2],
    [1, 1],
  ]) {
    if (!isBlank(text, path.slice(0, blank))) break
    text = remove(text, path.slice(0, part))
  }
  return text
}

function checkShape(root: Located): void {
  const hooks = root.at('hooks')
  const events = Object.values(AGENTS).flatMap(agent => Object.keys(agent.events))
  const notList = hooks
    .entries()
    .find(([event, { value }]) => events.includes(event) && !Array.isArray(value))
  if (!isFields(root.value))
    throw new FileError('agent-file-unusable', root.line, 'The top level is not an object.')
  if (hooks.isPresent && !isFields(hooks.value))
    throw new FileError('agent-file-unusable', hooks.line, '"hooks" is not an object.')
  if (notList) throw new FileError('agent-file-unusable', notList[1].line, `"${notList[0]}" is not a list.`)
}
