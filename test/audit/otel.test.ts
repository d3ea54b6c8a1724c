import { SpanStatusCode } from '@opentelemetry/api'
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base'
import { recordSpans } from 'hookchain/otel'
import { expect, test } from 'vitest'
import { startSession } from '../support/engine.ts'
import { commands, makePlugin } from '../support/project.ts'

async function spansOfCall(options) {
  const exporter = new InMemorySpanExporter()
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer(
    'test',
  )
  const register = on => {
    on('tool.call', () => JSON.parse('{'))
    on('tool.call', { tool: 'Read' }, (_$, e, next) => next(e))
  }
  const plugin = makePlugin('guard', { register, hooks: { PreToolUse: commands('echo No. >&2; exit 2') } })
  const { session } = await startSession({ plugins: [plugin], onRecord: recordSpans({ tracer, ...options }) })
  await session.callTool(
    { tool: 'Bash', input: { command: 'login --token hunter2' }, id: 'call_1' },
    () => 'ok',
  )
  return exporter.getFinishedSpans()
}

test('a decision is a span, with one inside it for each hook that fired', async () => {
  const spans = await spansOfCall()
  const { spanId } = spans.at(-1).spanContext()
  expect(spans).toMatchObject([
    { name: 'guard tool.call', parentSpanContext: { spanId }, status: { code: SpanStatusCode.ERROR } },
    {
      name: 'guard classic.PreToolUse',
      parentSpanContext: { spanId },
      attributes: { 'hookchain.outcome': 'refused' },
    },
    {
      name: 'tool.call',
      status: { code: SpanStatusCode.UNSET },
      attributes: {
        'hookchain.decision': 'refused',
        'gen_ai.tool.name': 'Bash',
        'gen_ai.tool.call.id': 'call_1',
      },
    },
  ])
  expect(JSON.stringify(spans.map(({ attributes }) => attributes))).not.toContain('login')
})

test('the input is recorded on request, masked', async () => {
  const { attributes } = (await spansOfCall({ includeInput: true })).at(-1)
  expect(JSON.parse(attributes['hookchain.input']).command).toBe('login --token [REDACTED]')
})
