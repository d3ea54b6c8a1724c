import type { Fields } from '../../../events/data.ts'
import type { Host, Notice } from '../../../session/host.ts'
import { draftOf, EMPTY, insert } from '../input/editing.ts'
import type { Playground } from '../playground.ts'
import { USUAL_TOOLS } from '../prompt/line.ts'

/** What lies beneath the hooks in the playground. */
export function hostOf(playground: Playground): Host {
  const { agent, composer, questions, transcript, turns } = playground
  return {
    model: turns.script.model,
    ...playground.setup.options.host,
    tools: USUAL_TOOLS.map(name => ({ name, description: `The ${name} tool.` })),
    runTool: ({ tool, input }, { signal }) => agent.runTool(tool, input, signal),
    ask: (question, { signal }) => questions.ask(question, signal),
    onNotice: notice => show(notice, playground),
    onPrompt: prompt => agent.wake(prompt),
    answers: {
      'agent.list': () => [],
      'session.usage': () => turns.script.usage,
      'turn.abort': () => agent.interrupt(),
      'prompt.read': () => composer.draft,
      'prompt.fill': e => fill(e, playground),
      'prompt.suggest'({ text }) {
        composer.suggestion = String(text)
        playground.changed()
        return { isShown: true }
      },
      'ui.copy'({ text }, { origin }) {
        transcript.note(`${origin.plugin} would copy: ${text}`)
        return { isCopied: true }
      },
    },
  }
}

function show(notice: Notice, { notices, transcript }: Playground): void {
  const { kind, plugin, text } = notice
  if (kind === 'status') notices.setStatus(notice)
  else if (kind === 'toast' || kind === 'notify') notices.toast(notice)
  else if (text !== undefined) transcript.note(`${plugin} ${kind}: ${text}`)
}

function fill({ text, mode }: Fields, playground: Playground): Fields {
  const { composer } = playground
  const before = mode === 'insert' ? composer.draft : mode === 'append' ? draftOf(composer.draft.text) : EMPTY
  composer.set(insert(before, String(text)))
  playground.changed()
  return { isFilled: true }
}
