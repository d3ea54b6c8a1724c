import { type Fields, isFields } from '../data.ts'
import { asName, asObject, asText, type Methods, pick, sentBy, TAKES_EVENT, takes } from './arguments.ts'
import { newToolUseId } from './tool.ts'

const FEWEST_CHOICES = 2
const MOST_CHOICES = 4
const LONGEST_HEADER = 12

/** A question is a call of the AskUserQuestion tool, so tool hooks hear it. */
function question([text, given]: readonly unknown[]): Fields {
  const { options, header = 'Plugin', multiSelect } = isFields(given) ? given : { options: given }
  const labels = Array.isArray(options) ? options.map(String) : []
  if (labels.length > MOST_CHOICES) throw new TypeError(`A question takes at most ${MOST_CHOICES} options.`)
  for (const spare of ['Yes', 'No'])
    if (labels.length < FEWEST_CHOICES && !labels.includes(spare)) labels.push(spare)
  const asked = {
    question: asText(text, 'question'),
    header: String(header).slice(0, LONGEST_HEADER),
    options: labels.map(label => ({ label, description: '' })),
    multiSelect: multiSelect === true,
  }
  return { tool: 'AskUserQuestion', questions: [asked], tool_use_id: newToolUseId() }
}

function answerOf({ result, deny }: Fields, _e: Fields, [text]: readonly unknown[]): string {
  const { answers } = pick(result, 'answers')
  const answer = isFields(answers) ? (answers[String(text)] ?? Object.values(answers)[0]) : undefined
  if (Array.isArray(answer)) return answer.join(', ')
  if (typeof answer === 'string') return answer
  throw new Error(
    typeof deny === 'string' ? `The question was refused: ${deny}` : 'The question was not answered.',
  )
}

function toast([text, options]: readonly unknown[]): Fields {
  const { timeoutMs } = pick(options, 'timeoutMs')
  const e = {
    ...(typeof timeoutMs === 'number' && { timeoutMs }),
    ...pick(options, 'place', 'position', 'key', 'priority'),
  }
  return text === undefined && 'key' in e ? { text: '', ...e, isRemoval: true } : { text: String(text), ...e }
}

function paneId(pane: unknown): string {
  return asName(asObject(pane, '{ id }').id, 'id')
}

const PANE_OPTIONS = [
  'title',
  'focus',
  'closeOnEscape',
  'holdToasts',
  'backgroundColor',
  'rows',
  'columns',
  'placement',
  'wait',
]

export const UI_METHODS: Methods = {
  'ui.log': {
    returns: 'nothing',
    gather: ([text, options]) => ({ text: String(text), to: 'transcript', ...pick(options, 'to') }),
  },
  'ui.toast': { returns: 'nothing', gather: toast },
  'ui.status': {
    returns: 'nothing',
    gather: ([text]) => ({ text: text === undefined || text === null ? undefined : String(text) }),
  },
  'ui.notice': { returns: 'nothing', gather: ([id, text]) => ({ tool_use_id: id, text }) },
  'ui.invalidate': { returns: 'nothing', gather: ([event, loop]) => ({ event, ...pick(loop, 'agentId') }) },
  'ui.ask': { event: 'tool.call', gather: question, unwrap: answerOf },
  'ui.notify': {
    gather: ([text, options], { plugin }) => ({
      text,
      title: plugin,
      ...pick(options, 'title', 'key', 'delayMs', 'at', 'untilBack'),
    }),
  },
  'ui.cancelNotify': { gather: ([key]) => ({ key }) },
  'ui.open': { gather: ([pane]) => ({ id: paneId(pane), ...pick(pane, ...PANE_OPTIONS) }) },
  'ui.close': {
    gather: ([pane]) => ({ id: paneId(pane), origin: { kind: 'plugin' }, ...pick(pane, 'value') }),
  },
  'ui.place': takes('id'),
  'ui.render': takes('plugin', 'component', 'requestId', 'props'),
  'ui.focus': {
    gather([input], caller) {
      const { requestId, key } = asObject(input, '{ requestId, key }')
      return {
        component: 'Pane',
        requestId: asText(requestId, 'requestId'),
        plugin: caller.plugin,
        element: asText(key, 'key'),
        origin: sentBy(caller),
      }
    },
  },
  'ui.scroll': {
    gather: ([input], caller) => ({
      ...pick(asObject(input, '{ to }'), 'to', 'in', 'block'),
      origin: sentBy(caller),
    }),
  },
  'ui.copy': takes('text', 'surface'),
  'ui.view': takes('agentId'),
  'ui.blit': takes('requestId', 'key', 'cells', 'source', 'columns', 'rows'),
  'theme.set': TAKES_EVENT,
  'audio.play': {
    gather: ([clip, options]) => ({ clip, shouldLoop: false, ...pick(options, 'shouldLoop', 'gain') }),
  },
  'audio.speak': { gather: ([text, options]) => ({ text, ...pick(options, 'voice') }) },
}
