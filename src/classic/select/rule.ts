import { isFields, messageOf } from '../../events/data.ts'
import { excerpt, quoted } from '../finding.ts'
import { fitsWildcard } from '../patterns.ts'
import type { Firing } from '../scene.ts'
import type { Analysis } from './bash-rule.ts'
import { HIT, type Match, miss, toolNames, tooSlow, trap } from './match.ts'

/** For each tool whose rules take a pattern, the argument that it is tested against, and how. */
const ARGUMENTS = new Map<string, readonly [field: string, kind: 'shell' | 'path' | 'text']>([
  ['Bash', ['command', 'shell']],
  ['PowerShell', ['command', 'text']],
  ['Read', ['file_path', 'path']],
  ['Write', ['file_path', 'path']],
  ['Edit', ['file_path', 'path']],
  ['MultiEdit', ['file_path', 'path']],
  ['NotebookEdit', ['notebook_path', 'path']],
  ['Glob', ['pattern', 'text']],
  ['Grep', ['pattern', 'text']],
  ['Skill', ['skill', 'text']],
])

const RULE = /^([\w.-]+)(?:\((.*)\))?$/s

/** Tests the `if` rules of one firing. The parsers load only when a rule needs them. */
export class RuleTester {
  readonly #firing: Firing
  readonly #home: string
  #analysis: Analysis | undefined

  constructor(firing: Firing, home: string) {
    this.#firing = firing
    this.#home = home
  }

  /** A path that starts with `/` starts at `project`. */
  async test(rule: string, project = ''): Promise<Match> {
    const { event, row, stdin } = this.#firing
    const label = `rule ${quoted(rule)}`
    if (!row.testsRules) {
      return trap({
        code: 'rule-never-tested',
        why: `${event} has no tool to test ${label} on, so the handler never runs`,
      })
    }
    const [, name, pattern] = RULE.exec(rule.trim()) ?? []
    if (!name) {
      return trap({
        code: 'rule-invalid',
        why: `${label} is not one \`Tool\` or \`Tool(pattern)\`, so it selects nothing`,
      })
    }
    const tool = String(stdin.tool_name)
    if (toolNames(tool).includes(name))
      return !pattern || pattern === '*' ? HIT : this.#testPattern(label, tool, pattern, project)
    const why = `${label} is not for ${quoted(tool)}`
    const wasMeant = name.toLowerCase() === tool.toLowerCase() || tool.startsWith(`${name}__`)
    return wasMeant
      ? trap({ code: 'rule-invalid', why, fix: `Write the whole name, ${quoted(tool)}.` })
      : miss(why)
  }

  async #testPattern(label: string, tool: string, pattern: string, project: string): Promise<Match> {
    const argument = ARGUMENTS.get(tool)
    if (!argument) {
      const why = `rules for ${quoted(tool)} take no pattern, so ${label} selects nothing`
      return trap({
        code: 'rule-invalid',
        why,
        fix: `Write ${quoted(tool)} alone, and test the input in the handler.`,
      })
    }
    const [field, kind] = argument
    const input = this.#firing.stdin.tool_input
    const value = isFields(input) ? input[field] : undefined
    if (typeof value !== 'string') return untested(`the call has no \`${field}\` for ${label}`)
    try {
      const fits = await this.#fits(kind, pattern, value, project)
      if (fits === undefined) return tooSlow(label)
      return fits ? HIT : miss(`${label} does not match this ${field.replace('_', ' ')}`)
    } catch (error) {
      return untested(`${label} could not be applied (${excerpt(messageOf(error))})`)
    }
  }

  async #fits(
    kind: 'shell' | 'path' | 'text',
    pattern: string,
    value: string,
    project: string,
  ): Promise<boolean | undefined> {
    if (kind === 'text') return fitsWildcard(pattern, value)
    if (kind === 'path') {
      const { fitsPath } = await import('./path-rule.ts')
      return fitsPath(pattern, value, { cwd: this.#firing.cwd, project, home: this.#home })
    }
    const { analyse, fitsCommand } = await import('./bash-rule.ts')
    this.#analysis ??= analyse(value)
    return fitsCommand(pattern, this.#analysis)
  }
}

function untested(cause: string): Match {
  return {
    kind: 'unsure',
    finding: { code: 'rule-untestable', why: `${cause}, so the handler ran untested` },
  }
}
