import { describeProblem } from '../../events/problem.ts'
import type { TestResult } from '../results.ts'
import { countFailed, type FileReport, type Report } from './report.ts'

/** XML 1.0 cannot hold these, even as references. */
const FORBIDDEN = /(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu

function escapeXml(text: string, special = /[<>&]/g): string {
  return text.replace(FORBIDDEN, '\ufffd').replace(special, character => `&#${character.charCodeAt(0)};`)
}

function element(
  name: string,
  attributes: Readonly<Record<string, string | number>>,
  content: string,
): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escapeXml(`${value}`, /[<>&"\t\n\r]/g)}"`,
  )
  return `<${name}${pairs.join('')}>${content}</${name}>\n`
}

const seconds = (ms: number): string => (ms / 1000).toFixed(4)

function testCase({ name, status, ms, error, problems }: TestResult, file: string): string {
  const message = error?.message ?? ''
  const detail = escapeXml(`${message}\n${error?.stack ?? ''}`.trim())
  const failure = status === 'fail' ? element('failure', { message }, detail) : ''
  const notices = problems.length
    ? element('system-err', {}, escapeXml(problems.map(describeProblem).join('\n')))
    : ''
  return element('testcase', { name, classname: file, file, time: seconds(ms) }, failure + notices)
}

function testSuite({ file, tests }: FileReport): string {
  const time = seconds(tests.reduce((sum, { ms }) => sum + ms, 0))
  const cases = tests.map(test => testCase(test, file)).join('')
  return element(
    'testsuite',
    { name: file, tests: tests.length, failures: countFailed(tests), time },
    `\n${cases}`,
  )
}

/** The run in the JUnit XML that CI services read: a suite per file. */
export function junitXml({ passed, failed, ms, files }: Report): string {
  const totals = { name: 'hookchain', tests: passed + failed, failures: failed, time: seconds(ms) }
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', totals, `\n${files.map(testSuite).join('')}`)}`
}
