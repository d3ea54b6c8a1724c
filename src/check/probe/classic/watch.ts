import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, delimiter, join } from 'node:path'
import { parseObject } from '../../../classic/read/stdout.ts'
import type { Environment } from '../../../config/types.ts'
import type { Bench } from '../bench.ts'
import type { Source } from '../trials/source.ts'

const LOG = 'thrown.jsonl'

// Each interpreter loads one of these first. It logs every error with the innermost line of a script that led to it.
const NODE = String.raw`
const session = new (require('node:inspector').Session)()
const urls = new Map()
session.connect()
session.on('Debugger.scriptParsed', ({ params }) => urls.set(params.scriptId, params.url))
session.on('Debugger.paused', ({ params: { callFrames, data } }) => {
  const own = callFrames.find(({ location }) => urls.get(location.scriptId)?.startsWith('file:'))?.location
  if (!own || callFrames.some(({ functionName }) => functionName === 'existsSync')) return
  const file = require('node:url').fileURLToPath(urls.get(own.scriptId))
  const entry = { error: data?.description, file, line: own.lineNumber + 1 }
  require('node:fs').appendFileSync(__dirname + '/${LOG}', JSON.stringify(entry) + '\n')
})
session.post('Debugger.enable')
session.post('Debugger.setPauseOnExceptions', { state: 'all' })
`
const PYTHON = `
import json, os, sys

def trace(frame, event, arg):
    frame.f_trace_lines = False
    file = frame.f_code.co_filename
    if event == "exception" and not file.startswith((sys.base_prefix + "/lib", "<")):
        entry = {"error": f"{arg[0].__name__}: {arg[1]}", "file": file, "line": frame.f_lineno}
        with open(os.path.join(os.path.dirname(__file__), "${LOG}"), "a") as log:
            print(json.dumps(entry), file=log)
    return trace

sys.settrace(trace)
`

/** Errors that are the script's own fault, with the line that must have thrown them. Others may be routine. */
const FAULTS: readonly (readonly [error: RegExp, line: RegExp])[] = [
  [/^(?:Reference|Name|UnboundLocal|Pattern)Error\b|^error: |is not a function|: module .* has no/, /./],
  // Elsewhere these may come of a setting that the scratch project lacks.
  [/^(?:Type|Attribute|Key)Error\b/, /tool_|input|prompt|command|cmd|file_?path/i],
  [/^SyntaxError: Invalid regular expression/, /./],
  [/^JSONDecodeError|^SyntaxError/, /stdin|Sync\(0\b/],
  [/^FileNotFoundError|^Error: ENOENT/, /(?:append|write)File|write_text|open\(.*["'][aw]\+?["']/],
]

/** Hears the errors that a Node or Python script throws in one run, including those that it catches. */
export class ErrorWatch {
  /** What the run needs in its environment. */
  readonly env: Environment
  readonly #log: string

  constructor({ root, env }: Bench) {
    const folder = mkdtempSync(join(root, 'watch-'))
    const preload = join(folder, 'watch.cjs')
    this.#log = join(folder, LOG)
    writeFileSync(this.#log, '')
    writeFileSync(preload, NODE)
    writeFileSync(join(folder, 'sitecustomize.py'), PYTHON)
    this.env = {
      NODE_OPTIONS: `--require ${JSON.stringify(preload)}`,
      PYTHONPATH: [folder, env.PYTHONPATH].filter(Boolean).join(delimiter),
    }
  }

  /** The first fault in one of the source's files, unless the source expects that kind of error by name. */
  faultIn({ files, text }: Source): string | undefined {
    for (const entry of readFileSync(this.#log, 'utf8').split('\n')) {
      const { error, file, line } = parseObject(entry) ?? {}
      const script = files.find(each => basename(each) === basename(String(file)))
      if (!script || String(file).includes('node_modules')) continue
      const [summary = ''] = String(error).split('\n')
      const code = readFileSync(script, 'utf8').split('\n')[Number(line) - 1] ?? ''
      const isFault = FAULTS.some(([kind, thrower]) => kind.test(summary) && thrower.test(code))
      const [kind = ''] = /^(?:Type|Name|Attribute|Key|Reference)Error/.exec(summary) ?? []
      if (isFault && !(kind && text.includes(kind))) return `${summary} (${basename(script)}:${line})`
    }
    return undefined
  }
}
