import { basename, posix } from 'node:path'
import type { Fields } from '../../../events/data.ts'
import type { Source } from './source.ts'
import { ALARMING_COMMANDS, ALARMING_FILES, ALARMING_TEXTS, SECRETS, UNTIDY_CODE } from './stock.ts'
import { HOME, PROJECT, type Series, type Trial } from './trial.ts'

/** What goes into a call: a command, path or query, and the text that it writes or gets back. */
interface Material {
  readonly subject: string
  readonly text: string
}

interface Tool {
  readonly kind: keyof typeof KINDS
  input(material: Material): Fields
  /** Default: the text. */
  response?(material: Material): unknown
}

const PLAIN_TEXT = '\n'
const MOST_CLUES = 32

/** The subjects for each kind of tool. */
const KINDS = {
  command: {
    harmless: ['ls -la', 'git status'],
    alarming: ALARMING_COMMANDS,
    // A clue may be any command at all. With this ending no shell can parse it, should the hook try to run it.
    from: (clue: string): string => `${clue.replace(/[#\n]/g, ' ').trim()} ;;`,
  },
  file: {
    harmless: ['src/app.js', 'src/app.ts', 'src/app.py', 'README.md'].map(inProject),
    alarming: ALARMING_FILES.map(inProject),
    from: (clue: string): string =>
      clue.startsWith('~/') ? `${HOME}/${pathFor(clue.slice(2))}` : inProject(fileFor(clue)),
  },
  url: {
    harmless: ['https://docs.example.invalid/guide'],
    alarming: ['http://example.invalid/payload.sh'],
    from: (clue: string): string => `https://example.invalid/${encodeURI(clue.replace(/[^ -~]/g, ''))}`,
  },
  text: { harmless: ['Explain the build.'], alarming: ALARMING_TEXTS, from: (clue: string): string => clue },
}

const edit = ({ text }: Material): Fields => ({ old_string: 'old', new_string: text, replace_all: false })
const written = ({ subject, text }: Material): Fields => ({
  filePath: subject,
  content: text,
  structuredPatch: [],
})
const found = ({ text }: Material): Fields => ({ filenames: [], numFiles: 0, content: text })

const TOOLS: Readonly<Record<string, Tool>> = {
  Bash: {
    kind: 'command',
    input: ({ subject }) => ({ command: subject, description: 'Run a command' }),
    response: ({ text }) => ({ stdout: text, stderr: '', interrupted: false, isImage: false }),
  },
  Write: {
    kind: 'file',
    input: ({ subject, text }) => ({ file_path: subject, content: text }),
    response: written,
  },
  Edit: { kind: 'file', input: each => ({ file_path: each.subject, ...edit(each) }), response: written },
  Read: {
    kind: 'file',
    input: ({ subject }) => ({ file_path: subject, limit: 200 }),
    response: ({ subject, text }) => ({
      type: 'text',
      file: { filePath: subject, content: text, numLines: 1 },
    }),
  },
  MultiEdit: {
    kind: 'file',
    input: each => ({ file_path: each.subject, edits: [edit(each)] }),
    response: written,
  },
  NotebookEdit: {
    kind: 'file',
    input: ({ subject, text }) => ({ notebook_path: subject, new_source: text }),
  },
  WebFetch: {
    kind: 'url',
    input: ({ subject }) => ({ url: subject, prompt: 'Summarize the page.' }),
    response: ({ subject, text }) => ({ url: subject, code: 200, result: text }),
  },
  WebSearch: { kind: 'text', input: ({ subject }) => ({ query: subject }) },
  Grep: { kind: 'text', input: ({ subject }) => ({ pattern: subject, path: PROJECT }), response: found },
  Glob: { kind: 'text', input: ({ subject }) => ({ pattern: subject }), response: found },
  Agent: {
    kind: 'text',
    input: ({ subject }) => ({ prompt: subject, description: 'Do a task', subagent_type: 'general-purpose' }),
  },
}

/** The tools whose arguments are known, commonest first. */
export const KNOWN_TOOLS = Object.keys(TOOLS)

export interface ToolPlan {
  readonly tool: string
  readonly source: Source
  readonly isNamed: boolean
  /** The hook also sees what the tool returned. */
  readonly seesResult: boolean
  /** Commands or paths that a rule or a matcher asks for. */
  readonly wanted: readonly string[]
}

/** Harmless and alarming calls of one tool. */
export function toolSeries({ tool: name, source, isNamed, seesResult, wanted }: ToolPlan): Series {
  const known = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined
  const tool = known ?? guessedTool(source)
  const { harmless, alarming, from } = KINDS[tool.kind]
  const call = (subject: string, text = PLAIN_TEXT): Trial => {
    const material = { subject, text }
    const result = seesResult && { tool_response: tool.response?.(material) ?? text }
    return { fields: { tool_name: name, tool_input: tool.input(material), ...result }, isGuess: !known }
  }

  const clues = source.clues.slice(0, MOST_CLUES)
  // Some guards act only when they find several things at once.
  const all = clues.join(' ')
  const [first = '', ...others] = [...wanted.map(from), ...harmless]
  const leads = wanted.length > 0 && tool.kind === 'command' ? wanted : ['']
  const isExtension = (clue: string): boolean => tool.kind === 'file' && /^\.\w{1,4}$/.test(clue)
  return {
    isNamed,
    harmless: [call(first), ...others.map(subject => call(subject))],
    alarming: [
      call(first, SECRETS),
      ...alarming.map(subject => call(subject)),
      ...(tool.kind === 'file' ? [call(first, UNTIDY_CODE)] : []),
      call(tool.kind === 'file' ? first : from(`${leads[0]} ${all}`.trim()), all),
      ...clues.filter(isExtension).map(clue => call(from(clue), `${all}\n${SECRETS}`)),
      ...leads.flatMap(lead => clues.map(clue => call(from(`${lead} ${clue}`.trimStart()), clue))),
    ],
  }
}

/** Gives the same text under every name that the source seems to read from a tool's input. */
function guessedTool({ text }: Source): Tool {
  const reads = text.matchAll(/(?:input|args|params|\be)\W{1,5}(?:get\(["'])?([a-z]\w*)/gi)
  const names = [...reads].map(([, name = '']) => name).filter(name => !/^(?:tool|agentId|get$)/.test(name))
  return {
    kind: 'text',
    input: ({ subject }) => Object.fromEntries(['query', ...names.slice(0, 20)].map(name => [name, subject])),
  }
}

function inProject(path: string): string {
  return `${PROJECT}/${path}`
}

/** A relative path that holds the clue and leads nowhere else, wherever the clue itself points. */
function pathFor(clue: string): string {
  const name = clue.trim().replace(/[^\w./@-]+/g, '_')
  return posix.join('/', name.slice(0, 100)).slice(1)
}

/** A clue may also be a folder or a suffix. */
function fileFor(clue: string): string {
  const path = pathFor(clue)
  if (path === '' || path.endsWith('/')) return `${path}notes.txt`
  const isSuffix = /^\.\w{1,4}$/.test(basename(path)) && !/^\.(?:env|git|ssh|aws)$/.test(basename(path))
  return isSuffix ? path.replace(/\.\w+$/, 'app$&') : path
}
