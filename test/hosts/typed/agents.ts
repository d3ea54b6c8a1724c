// Compiled and never run: a hooked agent keeps the types of the one that it was given.
import { Agent, RunState } from '@openai/agents'
import { createAgentUIStreamResponse, Output, ToolLoopAgent, tool } from 'ai'
import { z } from 'zod'
import { hookAgent as hookAiSdk } from '../../../src/hosts/ai-sdk/index.ts'
import { hookAgent as hookOpenAi } from '../../../src/hosts/openai-agents/index.ts'
import { createEngine } from '../../../src/index.ts'

const engine = await createEngine()
const schema = z.object({ count: z.number() })
const tools = { add: tool({ inputSchema: schema, execute: ({ count }) => count + 1 }) }

const agent = await hookAiSdk(
  engine,
  new ToolLoopAgent({ model: 'any', tools, output: Output.object({ schema }) }),
  { cwd: '.' },
)
const { output, staticToolResults } = await agent.generate({ prompt: 'Go.' })
output.count satisfies number
staticToolResults[0]?.output satisfies number | undefined
// @ts-expect-error: the output has no such field
output.total

const plain = await hookAiSdk(engine, new ToolLoopAgent({ model: 'any', tools }), { cwd: '.' })
await createAgentUIStreamResponse({ agent: plain, uiMessages: [] })

const hooked = await hookOpenAi(engine, new Agent({ name: 'counter', outputType: schema }), { cwd: '.' })
const { finalOutput } = await hooked.run('Go.', { maxTurns: 3 })
finalOutput?.count satisfies number | undefined
// @ts-expect-error: the output has no such field
finalOutput?.total
await hooked.run(await RunState.fromString(hooked.agent, ''))
for await (const event of hooked.stream('Go.')) event.type satisfies string
