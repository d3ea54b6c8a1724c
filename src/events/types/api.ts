import type { Fields } from '../data.ts'
import type { ModelMessage } from '../model.ts'
import type { ChunkOf, CustomNouns, EventName, HookStream, InputOf, ResultOf, ValueOf } from './events.ts'
import type { AudioClip, Element, HttpInit, RunInit, Surface, TextBlock } from './records.ts'
import type { Completion, DeleteOutcome, HttpResponse, Versioned, WriteOutcome } from './values.ts'

/** An event's input as a caller gives it: `Needed` fields, then any of the `Optional` ones. */
type Given<
  E extends EventName,
  Needed extends keyof InputOf<E>,
  Optional extends keyof InputOf<E> = never,
> = Pick<InputOf<E>, Needed> & Partial<Pick<InputOf<E>, Optional>>

type Rest<E extends EventName, Taken extends string> = Partial<Omit<InputOf<E>, Taken>>
type Later<E extends EventName> = Promise<ValueOf<E>>
type Getter<E extends EventName> = () => Later<E>
type Call<E extends EventName, Input = InputOf<E>> = (input: Input) => Later<E>
type Raise<E extends EventName, Input = InputOf<E>> = (input: Input) => Promise<ResultOf<E>>
type Registers<E extends EventName, Input = InputOf<E>> = (
  input: Input,
) => Promise<ValueOf<E> & { dispose(): Promise<void> }>

type Abortable = { signal?: AbortSignal }
type IfVersion = { ifVersion: number }
type Bytes = { base64: string }
type Range = { offset?: number; length?: number }
type Child = { token: string }
type Timer = (ms: number, callback: () => unknown) => { cancel(): void }

type Question = Rest<'model.complete', `prompt${string}` | `system${string}`> & {
  prompt: string | readonly TextBlock[] | readonly ModelMessage[]
  system?: string | readonly TextBlock[]
}

type ElementName =
  | 'Box'
  | 'Text'
  | 'Button'
  | 'Input'
  | 'Select'
  | 'Link'
  | 'Code'
  | 'Markdown'
  | 'Progress'
  | 'Image'
  | 'Client'
  | 'Raster'
  | 'Svg'
  | 'Shader'

/** The `$` of a hook. Write each call in full, as in `$.fs.read(path)`. */
export interface Api extends CustomNouns {
  readonly plugin: { readonly name: string; readonly root: string }
  readonly fs: {
    read(path: string, options?: Range & { as?: 'text' }): Promise<string>
    read(path: string, options: Range & { as: 'bytes' }): Promise<Bytes>
    write(path: string, data: string | Bytes): Promise<void>
    write(path: string, data: string | Bytes, options: IfVersion): Promise<WriteOutcome>
    remove(path: string): Promise<void>
    remove(path: string, options: IfVersion): Promise<DeleteOutcome>
    rename(from: string, to: string): Promise<void>
    copy(from: string, to: string): Promise<void>
    list(path?: string): Later<'fs.list'>
    exists(path: string): Later<'fs.exists'>
    stat(path: string, options?: Rest<'fs.stat', 'path'>): Later<'fs.stat'>
    ancestors: Call<'fs.ancestors'>
  }
  readonly store: {
    get(key: string): Promise<unknown>
    get(key: string, options: { isVersioned: true }): Promise<Versioned>
    set(key: string, value: unknown): Promise<void>
    set(key: string, value: unknown, options: IfVersion): Promise<WriteOutcome>
    delete(key: string): Promise<void>
    delete(key: string, options: IfVersion): Promise<DeleteOutcome>
    keys: Getter<'store.keys'>
  }
  readonly state: {
    get<T = unknown>(address: InputOf<'state.get'>): Promise<Versioned<T>>
    set(
      address: InputOf<'state.get'>,
      value: unknown,
      options?: Given<'state.set', never, 'ifVersion' | 'lasts'>,
    ): Later<'state.set'>
  }
  readonly settings: {
    read(options: Rest<'settings.read', 'layers'> & { key: string }): Promise<unknown>
    read(options?: Rest<'settings.read', 'layers'>): Later<'settings.read'>
  }
  readonly env: {
    get(name: string): Later<'env.get'>
    set(name: string, value: string | undefined): Later<'env.set'>
  }
  readonly clock: {
    now: Getter<'clock.now'>
    sleep(ms: number, options?: Abortable): Promise<void>
    after: Timer
    every: Timer
  }
  readonly http: {
    fetch(url: string, init?: HttpInit): Later<'http.fetch'>
    stream(
      url: string,
      init?: HttpInit,
      options?: Abortable & { as?: 'text' },
    ): HookStream<{ text: string }, HttpResponse>
    stream(
      url: string,
      init: HttpInit | undefined,
      options: Abortable & { as: 'bytes' },
    ): HookStream<Bytes, HttpResponse>
  }
  readonly process: {
    run(argv: readonly string[], init?: RunInit): Later<'process.run'>
    spawn(request: InputOf<'process.spawn'>): HookStream<ChunkOf<'process.spawn'>, ValueOf<'process.spawn'>>
    hookEnv: Getter<'process.hookEnv'>
    open(request: InputOf<'process.open'>): Promise<ValueOf<'process.open'> & Child>
    send: Call<'process.send', Child & ({ text: string } | Bytes)>
    end: Call<'process.end', Child>
    read: Call<'process.read', Given<'process.read', 'token', 'as'>>
    signal: Call<'process.signal', Given<'process.signal', 'token' | 'signal', 'to'>>
    close: Call<'process.close', Child>
  }
  readonly model: {
    complete(request: Question, options?: Abortable): Promise<Completion>
    stream(request: Question, options?: Abortable): HookStream<{ text: string }, Completion>
    fork(request: InputOf<'model.fork'>, options?: Abortable): Promise<Completion>
    classify(text: string, labels: readonly string[], options?: { model?: string }): Later<'model.classify'>
  }
  readonly mcp: {
    call(server: string, tool: string, args?: Fields, options?: { asApp?: boolean }): Later<'mcp.call'>
    connect(server: string): Later<'mcp.connect'>
  }
  readonly tool: {
    list: Getter<'tool.list'>
    call: Raise<'tool.call', { tool: string } & Fields>
    check: Raise<'tool.check', Given<'tool.check', 'tool' | 'input'>>
    register: Registers<
      'tool.register',
      Given<'tool.register', 'name' | 'description', keyof InputOf<'tool.register'>>
    >
  }
  readonly command: {
    list: Getter<'command.list'>
    run: Raise<'command.run', Given<'command.run', 'command', 'args'>>
    register: Registers<'command.register'>
  }
  readonly config: {
    list: Getter<'config.list'>
    set: Raise<'config.set', Given<'config.set', 'key' | 'value'>>
  }
  readonly agent: {
    list: Getter<'agent.list'>
    limits: Getter<'agent.limits'>
    call(input: InputOf<'agent.call'>, options?: Abortable): Later<'agent.call'>
    spawn: Raise<
      'agent.spawn',
      Given<
        'agent.spawn',
        'prompt',
        'description' | 'subagentType' | 'model' | 'name' | 'cwd' | 'parentAgentId'
      >
    >
    register: Registers<'agent.register'>
  }
  readonly session: {
    [Name in
      | 'cwd'
      | 'root'
      | 'id'
      | 'model'
      | 'turns'
      | 'repo'
      | 'surface'
      | 'surfaces'
      | 'version'
      | 'info'
      | 'machine'
      | 'identity'
      | 'authorize']: Getter<`session.${Name}`>
  } & {
    messages(options?: InputOf<'session.messages'>): Later<'session.messages'>
    usage(options?: InputOf<'session.usage'>): Later<'session.usage'>
    redact(text: string): Later<'session.redact'>
    waitUntil(work: PromiseLike<unknown>, options?: InputOf<'session.waitUntil'>): void
    compact(options?: { instructions?: string }): Promise<ResultOf<'session.compact'>>
    load: Raise<'session.load'>
    send: Raise<'session.send', { to: string | { sessionId: string } | { agentId: string }; text: string }>
    append: Raise<'session.append', Given<'session.append', 'message', 'agentId'>>
  }
  readonly turn: { abort: Call<'turn.abort'> }
  readonly prompt: {
    submit: Raise<'prompt.submit', { text: string; asUser?: true }>
    read: Getter<'prompt.read'>
    fill(
      input: Given<'prompt.fill', 'text', 'mode' | 'cursor' | 'decorations'>,
    ): Promise<ResultOf<'prompt.fill'> & ValueOf<'prompt.read'>>
    paint: Call<'prompt.paint'>
    suggest: Raise<'prompt.suggest', { text: string }>
    compose(facts?: Partial<InputOf<'prompt.compose'>>): Promise<ResultOf<'prompt.compose'>>
    media(input: { id: string; offset?: number }): Promise<Fields>
  }
  readonly ui: {
    log(text: string, options?: Rest<'ui.log', 'text'>): void
    toast(text: string | undefined, options?: Rest<'ui.toast', 'text' | 'isRemoval'>): void
    status(text: string | undefined): void
    notice(toolUseId: string, text: string | undefined): void
    notify(text: string, options?: Rest<'ui.notify', 'text'>): Later<'ui.notify'>
    cancelNotify(key: string): Later<'ui.cancelNotify'>
    ask(
      question: string,
      options?: readonly string[] | { options?: readonly string[]; header?: string; multiSelect?: true },
    ): Promise<string>
    /** The elements to draw with. Some exist on certain surfaces only. */
    resolve(e: { surface: Surface; component: string }): Record<ElementName, (props: Fields) => Element>
    render: Raise<'ui.render', { plugin: string; component: string; requestId?: string; props: Fields }>
    invalidate(event: InputOf<'ui.invalidate'>['event'], options?: { agentId?: string }): void
    open: Call<'ui.open'>
    close: Call<'ui.close', Given<'ui.close', 'id', 'value'>>
    panes: Getter<'ui.panes'>
    place: Call<'ui.place'>
    focus: Raise<'ui.focus', { requestId: string; key: string }>
    scroll: Raise<
      'ui.scroll',
      { to: 'start' | 'end' | { requestId: string } | { key: string }; in?: string; block?: string }
    >
    copy: Call<'ui.copy'>
    selection: Getter<'ui.selection'>
    view: Call<'ui.view'>
    blit: Call<'ui.blit'>
  }
  readonly theme: { set: Call<'theme.set'>; clear: Getter<'theme.clear'> }
  readonly audio: {
    play(clip: AudioClip, options?: Abortable & Rest<'audio.play', 'clip'>): Promise<void>
    speak(text: string, options?: Abortable & Rest<'audio.speak', 'text'>): Later<'audio.speak'>
  }
  readonly telemetry: {
    log(entry: Given<'telemetry.log', 'event', 'to' | 'props' | 'attributes'>): Promise<void>
    mark(entry: InputOf<'telemetry.mark'>): Promise<void>
  }
  readonly vcs: {
    [Name in 'detect' | 'diff' | 'isolate' | 'list' | 'status' | 'release']: Raise<`vcs.${Name}`>
  }
  /** Resolves to a `WebAssembly.Module`. */
  readonly wasm: { compile(source: string | ArrayBuffer | ArrayBufferView): Promise<object> }
}
