import { join } from 'node:path'
import type { Fields } from './data.ts'
import { ENGINE } from './origin.ts'
import type { MOD_EVENTS } from './table.ts'

type Examples = Partial<Record<keyof typeof MOD_EVENTS, Fields>>

const provider = ENGINE
const composer = { kind: 'composer' }
const person = { kind: 'person' }
const prompt = 'Fix the failing test.'
const turnId = 'turn-1'
const sessionId = '00000000-0000-4000-8000-000000000000'
const tool_use_id = 'toolu_example'
const bash = { tool: 'Bash', tool_use_id }
const pane = { component: 'Pane', requestId: 'example' }
const control = { plugin: 'example', element: 'ok', surface: 'terminal', ...pane }
const client = { surface: 'terminal', element: 'board', module: './board.js', ...pane }
const address = { plugin: 'example', key: 'count' }
const argv = ['git', 'status']

/** Realistic fields for an event's `e`. An event that takes none, or is unknown, gives `{}`. */
export function exampleInput(event: string, { cwd }: { readonly cwd: string }): Fields {
  const examples: Readonly<Record<string, Fields>> = { ...conversation(cwd), ...drawing(), ...calls(cwd) }
  return (Object.hasOwn(examples, event) && examples[event]) || {}
}

function conversation(cwd: string): Examples {
  const question = { ...bash, input: { command: 'ls' } }
  const box = { text: 'Fix', cursor: 3 }
  return {
    'tool.call': { ...bash, command: 'ls' },
    'tool.run': { ...bash, command: 'ls' },
    'tool.check': question,
    'tool.judge': question,
    'tool.describe': { tool: 'Bash', description: 'Runs a shell command.', provider },
    'tool.offer': { tool: 'Bash', provider, for: 'list' },
    'prompt.submit': { text: prompt, wait: false, origin: composer },
    'prompt.fill': { text: prompt, mode: 'replace', origin: { kind: 'engine' } },
    'prompt.suggest': { text: prompt, origin: { kind: 'suggestion' } },
    'prompt.edit': { ...box, origin: composer, start: 3, end: 3, inputText: ' it' },
    'prompt.change': { ...box, origin: { kind: 'history' } },
    'prompt.autocomplete': { ...box, token: 'Fix', start: 0 },
    'prompt.section': { name: 'memory', text: 'Keep notes in NOTES.md.' },
    'prompt.context': { blocks: [{ name: 'claudeMd', text: 'Run the tests before a commit.' }] },
    'prompt.compose': {
      model: 'sonnet',
      promptModel: 'sonnet',
      surfaces: ['terminal'],
      tools: ['Bash', 'Read'],
      outputStyle: null,
      traits: [],
    },
    'prompt.attachment': { type: 'todo_reminder', text: 'The list is empty.', origin: { kind: 'engine' } },
    'prompt.mention': { mention: 'README.md', path: join(cwd, 'README.md') },
    'skill.prompt': { skill: 'review', text: 'Review the diff.', frontmatter: {}, source: 'projectSettings' },
    'attribution.text': { kind: 'commit', text: 'Written with an agent.' },
    'turn.start': { text: prompt, turnId },
    'turn.step': { turnId, index: 0, model: 'sonnet', messageCount: 1 },
    'turn.complete': { answer: 'Done.', durationMs: 1200, isAborted: false, turnId, reason: 'answer' },
    'session.start': { cwd, surface: null, isInteractive: false },
    'session.end': { reason: 'other', sessionId, resume: { id: sessionId } },
    'session.receive': { origin: { kind: 'peer' }, text: 'The build is green.' },
    'session.append': {
      message: { type: 'user', role: 'user', content: [{ type: 'text', text: prompt }] },
      door: 'prompt',
      origin: composer,
      uuid: sessionId,
    },
    'session.send': { to: 'reviewer', text: 'Ready for review.', origin: { kind: 'model' } },
    'session.compact': { trigger: 'manual', messages: [{ role: 'user', text: prompt, toolUses: [] }] },
    'session.load': { id: sessionId },
    'session.attach': { surface: 'desktop', clientId: 'client-1' },
    'session.detach': { surface: 'desktop', clientId: 'client-1', reason: 'detach' },
    'session.measure': {
      context: { tokens: 20_000, window: 200_000, percent: 10 },
      rateLimits: [],
      changed: ['context'],
    },
    'session.stop': { isTurnRunning: true, source: 'user' },
    'session.state': { status: 'idle' },
    'agent.offer': { agent: 'Plan', description: 'Plans a change.', source: 'built-in', provider },
    'agent.spawn': {
      tool_use_id,
      prompt,
      description: 'Fix a test',
      subagentType: 'general-purpose',
      provider,
      parentModel: 'sonnet',
      background: false,
      fork: false,
    },
    'agent.report': {
      agentId: 'agent-1',
      subagentType: 'Plan',
      provider,
      status: 'completed',
      text: 'Done.',
    },
    'command.run': {
      command: 'help',
      args: '',
      origin: composer,
      presentation: { isFullscreen: false, columns: 80 },
    },
    'command.describe': {
      command: 'help',
      description: 'Shows help.',
      isHidden: false,
      immediate: false,
      provider,
    },
    'config.set': { key: 'verbose', value: true, previous: false, provider, origin: composer },
    'config.describe': { key: 'verbose', label: 'Verbose output', isHidden: false, provider },
    'engine.create': { plugins: ['example'] },
    'plugin.register': {
      name: 'example',
      tier: 'user',
      root: cwd,
      provenance: 'example@inline',
      uses: { events: ['tool.call'], calls: [] },
      provides: { modules: [{ path: 'hooks/register.js' }] },
      unread: [],
      hosts: { named: [], unread: [] },
    },
    'telemetry.log': {
      to: 'collector',
      event: 'tool_result',
      attributes: {},
      loggedAt: '2026-01-01T00:00:00.000Z',
    },
    'telemetry.mark': { feature: 'example', kind: 'ok' },
    'vcs.detect': { path: cwd },
    'vcs.list': { path: cwd },
    'vcs.status': { path: cwd },
    'vcs.diff': { path: cwd, vcs: 'git', base: 'head' },
    'vcs.isolate': { name: 'fix', from: cwd, for: 'agent', base: 'head' },
    'vcs.release': { path: cwd, name: 'fix', vcs: 'git', isDiscard: false, reason: 'finished' },
  }
}

function drawing(): Examples {
  const scroll = { offset: 0, bodyRows: 10 }
  const props = { title: 'Example', isFocused: false, bodyColumns: 80, placement: 'dock', scroll, view: {} }
  return {
    'ui.render': { surface: 'terminal', ...pane, viewport: { columns: 80, rows: 24 }, props },
    'ui.resolve': { surface: 'terminal', component: 'Pane' },
    'ui.press': control,
    'ui.input': { ...control, kind: 'submit', value: 'text' },
    'ui.select': { ...control, value: 'first' },
    'ui.message': { ...client, data: { score: 1 } },
    'ui.fault': { ...client, phase: 'render', reason: 'The module threw.' },
    'ui.pointer': {
      surface: 'desktop',
      ...pane,
      component: 'Backdrop',
      scene: 'sea',
      type: 'click',
      x: 1,
      y: 1,
    },
    'ui.scroll': { ...pane, offset: 1, by: 1, bodyRows: 10, contentRows: 40, origin: person },
    'ui.focus': { ...pane, plugin: 'example', element: 'ok', origin: person },
    'ui.key': { ...pane, plugin: 'example', key: 'j' },
    'ui.tip': { candidates: [{ id: 'undo', source: 'shipped', priority: 0, sessionsSinceShown: null }] },
    'ui.offer': { kind: 'hint', place: 'toast', id: 'example' },
    'ui.toast': { text: 'Saved.' },
    'ui.status': { text: 'Working' },
    'ui.log': { text: 'Saved.', to: 'transcript' },
    'ui.notice': { tool_use_id, text: 'Checked.' },
    'ui.invalidate': { event: 'ui.render' },
    'ui.open': { id: 'example', title: 'Example' },
    'ui.close': { id: 'example', origin: { kind: 'plugin' } },
    'ui.place': { id: 'example' },
    'ui.copy': { text: 'npm test' },
    'ui.notify': { text: 'The tests passed.' },
    'ui.cancelNotify': { key: 'tests' },
    'ui.blit': { requestId: 'example', key: 'screen', cells: '' },
    'theme.set': { overrideColorScheme: 'dark' },
    'audio.play': { clip: { asset: 'sounds/done.wav' }, shouldLoop: false },
    'audio.speak': { text: 'Done.' },
  }
}

function calls(cwd: string): Examples {
  const path = join(cwd, 'notes.md')
  const pair = { from: path, to: join(cwd, 'notes.old.md') }
  const child = { token: 'child-1', subject: { argv, cwd } }
  const registered = { name: 'example', description: 'An example.' }
  return {
    'tool.register': { ...registered, inputSchema: { type: 'object' } },
    'command.register': registered,
    'agent.register': { ...registered, prompt: 'Review the diff.' },
    'agent.call': { tool: 'Bash', input: { command: 'ls' } },
    'mcp.call': { server: 'docs', tool: 'search', args: { query: 'hooks' } },
    'mcp.connect': { server: 'docs', provider },
    'model.complete': { model: 'haiku', prompt },
    'model.classify': { text: prompt, labels: ['bug', 'feature'] },
    'model.fork': { prompt },
    'turn.abort': { turnId },
    'session.redact': { text: 'password=example' },
    'prompt.paint': { decorations: [{ start: 0, end: 3, bold: true }] },
    'fs.read': { path, as: 'text' },
    'fs.write': { path, text: 'A note.\n' },
    'fs.remove': { path },
    'fs.rename': pair,
    'fs.copy': pair,
    'fs.list': { path: cwd },
    'fs.exists': { path },
    'fs.stat': { path, resolve: false },
    'fs.ancestors': { names: ['AGENTS.md'] },
    'store.get': { key: 'count' },
    'store.set': { key: 'count', value: 1 },
    'store.delete': { key: 'count' },
    'state.get': address,
    'state.set': { ...address, value: 1 },
    'settings.read': { layers: [] },
    'env.get': { name: 'EDITOR' },
    'env.set': { name: 'EDITOR', value: 'vi' },
    'clock.sleep': { ms: 10 },
    'clock.after': { ms: 10 },
    'clock.every': { ms: 10 },
    'http.fetch': { url: 'https://example.com/' },
    'process.run': { argv },
    'process.spawn': { argv },
    'process.open': { argv },
    'process.send': { ...child, text: 'ping\n' },
    'process.end': child,
    'process.read': { ...child, as: 'text' },
    'process.signal': { ...child, signal: 'SIGTERM', to: 'child' },
    'process.close': child,
    'wasm.compile': { base64: 'AGFzbQEAAAA=' },
  }
}
