import { pathToFileURL } from 'node:url'
import manifest from '../../../package.json' with { type: 'json' }
import { PROBLEMS, type Problem } from '../../events/problem.ts'
import { pathWithin } from '../../system/paths.ts'

/** A SARIF 2.1.0 log. Files under `root` are named relative to it, as code scanning expects. */
export function toSarif(problems: readonly Problem[], root: string): object {
  const codes = [...new Set(problems.map(({ code }) => code))]
  const rules = codes.map(id => {
    const { summary, fix, severity } = PROBLEMS[id]
    return {
      id,
      shortDescription: { text: summary },
      help: { text: fix },
      defaultConfiguration: { level: severity },
    }
  })
  const results = problems.map(({ code, severity, message, fix, file, line }) => ({
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: severity,
    message: { text: `${message} ${fix}` },
    locations: file
      ? [
          {
            physicalLocation: {
              artifactLocation: { uri: uriOf(file, root) },
              region: { startLine: line || 1 },
            },
          },
        ]
      : [],
  }))
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: manifest.name, version: manifest.version, rules } }, results }],
  }
}

function uriOf(file: string, root: string): string {
  return pathWithin(root, file)?.split('/').map(encodeURIComponent).join('/') || pathToFileURL(file).href
}
