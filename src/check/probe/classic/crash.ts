import { basename } from 'node:path'

/** What an interpreter or a common tool prints when it fails, as opposed to what a hook says on purpose. */
const CRASH_LINES = [
  /^[\w.]*(?:Error|Exception)\b(?: \[\w+\])?(?::.*)?$/m,
  /^.*: (?:line )?\d+: .*$/m,
  /^(?:jq|grep|sed|awk|cat|node|python[\d.]*|\/\S+): .*(?:error|no such file|invalid|unmatched|unrecognized|bad option|can't open|too long|not supported).*$/im,
  /^parse error: .*$/m,
]
const SHELL_FAULT =
  /syntax error|not found|unbound|parameter not set|bad substitution|illegal option|invalid option|unexpected|too many arguments|operator expected|expression expected|ambiguous redirect|no such file|cannot (?:open|create)|can't (?:open|cd)|too long|permission denied|bad (?:interpreter|number)|illegal number|no such device|can only `return/i
const STACK = /^Traceback \(most recent|^\s+File ".*", line \d+|^\s+at .*:\d+:\d+\)?$/m
const FRAME = /File "(.+?)", line (\d+)|(?:file:\/\/)?(\/[^\n:()]+):(\d+)|^(\/[^\n:]+): (?:line )?(\d+):/gm

/** The line of stderr that tells of a crash, followed by the place in the hook's own scripts. */
export function crashIn(stderr: string, scripts: readonly string[]): string | undefined {
  const [thrown, shell, ...others] = CRASH_LINES.map(pattern => pattern.exec(stderr)?.[0])
  const line =
    (STACK.test(stderr) && thrown) || (shell && SHELL_FAULT.test(shell) && shell) || others.find(Boolean)
  if (!line) return undefined
  const names = scripts.map(file => basename(file))
  const places = [...stderr.matchAll(FRAME)]
    .map(match => match.slice(1).filter(Boolean))
    .map(([file = '', number]) => ({ name: basename(file), number }))
    .filter(({ name }) => names.includes(name))
  const place = stderr.includes('Traceback') ? places.at(-1) : places[0]
  return place && line === thrown ? `${line} (${place.name}:${place.number})` : line
}

/** It tells of bad syntax in some file other than the hook's scripts, which is what a linter is for. */
export function isLintersReport(stderr: string, scripts: readonly string[]): boolean {
  return (
    /syntax|parse error|IndentationError/i.test(stderr) &&
    !scripts.some(file => stderr.includes(basename(file)))
  )
}

/** The failure comes before the script looks at its input. */
export function isLoadFailure(crash: string): boolean {
  return /SyntaxError|IndentationError|NameError|ReferenceError|ImportError|ModuleNotFound|Cannot find (?:module|package)|syntax error|not found|bad option/i.test(
    crash,
  )
}

/** It failed for want of a network, a key or a desktop, all of which probing may lack. */
export function lacksSurroundings(stderr: string): boolean {
  return /ENOTFOUND|ECONNREFUSED|EAI_AGAIN|ENETUNREACH|fetch failed|urlopen error|could not resolve|failed to (?:connect|fetch|download)|connection (?:refused|error)|network is unreachable|name resolution|^curl: |DISPLAY|D-?Bus|(?:not|n't) (?:logged in|authenticated)|\b[A-Z_]*(?:_KEY|_TOKEN|_SECRET|_URL|WEBHOOK)\b['"]?(?::| is| not| must|$)/m.test(
    stderr,
  )
}
