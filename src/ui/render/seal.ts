import { relative } from 'node:path'
import { ContractError } from '../../chain/failure.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { toPlain } from '../../mods/copy.ts'
import type { Instance } from '../../mods/sandbox/instance.ts'
import type { Realm } from '../../mods/sandbox/realm.ts'
import { nameOf, type UiElement } from '../tree/element.ts'
import { UI_LIMITS } from '../tree/limits.ts'
import type { Frame, Handler } from './frame.ts'

/** The handler that each control must have. */
const HANDLERS: Readonly<Record<string, string>> = {
  Button: 'onPress',
  Input: 'onSubmit',
  Select: 'onSelect',
  Markdown: 'onLinkPress',
}

/** The field that names the owner of each element that has one. */
const STAMPS: Readonly<Record<string, 'client' | 'raster' | 'image' | 'shader'>> = {
  Client: 'client',
  Raster: 'raster',
  Image: 'image',
  Shader: 'shader',
}

let lastHandle = 0

/**
 * Takes a plugin's tree out of its context: handlers go to the frame, and what is the plugin's own is stamped
 * with its name. It reads the plugin's objects, so it runs in the plugin's job. The result is yet to be validated.
 */
export class Sealer {
  #nodes = 0

  constructor(
    readonly frame: Frame,
    readonly instance: Instance,
    /** Where the handlers live. */
    readonly realm: Realm = instance.realm,
  ) {}

  seal(node: unknown, depth = 0): unknown {
    if (typeof node === 'function')
      throw new ContractError('It drew a function. Call it, or write it as a tag.')
    if (!isFields(node)) return toPlain(node)
    // Validation refuses the tree from here on, so the rest need not be read.
    if (depth > UI_LIMITS.depth || ++this.#nodes > UI_LIMITS.nodes) return ''
    const { children, ...own } = node
    const sealed = Array.isArray(children)
      ? [...children].map(one => this.seal(one, depth + 1))
      : toPlain(children)
    const element = this.#keepHandlers(toPlain(own) as unknown as UiElement, own)
    return this.#stamp(sealed === undefined ? element : ({ ...element, children: sealed } as UiElement))
  }

  #keepHandlers(element: UiElement, own: Fields): UiElement {
    const stray = Object.entries(isFields(own.props) ? own.props : {}).find(
      ([, one]) => typeof one === 'function',
    )
    if (stray)
      throw new ContractError(`It gave ${nameOf(element)} a function as \`${stray[0]}\`, which takes none.`)
    const needed = HANDLERS[element.type]
    if (!needed || !(needed in own)) {
      const holder = element.press && this.frame.handlers.get(element.press.handle)?.realm.owner
      if (holder === element.press?.plugin) return element
      throw new ContractError(`It returned a ${nameOf(element)} that neither it nor next(e) drew.`)
    }
    if (typeof own[needed] !== 'function')
      throw new ContractError(`It drew ${nameOf(element)} without \`${needed}\`.`)

    const functions = Object.entries(own).filter(
      (entry): entry is [string, Handler] => typeof entry[1] === 'function',
    )
    const handle = ++lastHandle
    this.frame.handlers.set(handle, { realm: this.realm, functions: Object.fromEntries(functions) })
    const { type, props = {}, hover } = element
    return { type, props, press: { plugin: this.instance.name, handle }, ...(hover && { hover }) }
  }

  #stamp(element: UiElement): UiElement {
    const { type, props, hover } = element
    const own = { plugin: this.instance.name }
    if (hover?.scope && type !== 'Button') return { ...element, group: element.group ?? own }
    if (type === 'Markdown' && props?.key && !element.press) return { ...element, part: element.part ?? own }
    const field = STAMPS[type]
    if (!field) return element
    const identify = (one: UiElement): string =>
      JSON.stringify([type, one[field], one.props?.key, one.props?.module])
    if (this.frame.stamped.has(identify(element))) return element
    const stamped = {
      ...element,
      [field]: own,
      ...(type === 'Client' && { props: { ...props, module: this.#moduleOf(element) } }),
    }
    this.frame.stamped.add(identify(stamped))
    return stamped
  }

  #moduleOf(client: UiElement): string {
    const { root, program } = this.instance.mod
    const written = String(client.props?.module)
    if (Object.hasOwn(program.clients, written))
      return relative(root, program.clients[written] as string).replaceAll('\\', '/')
    throw new ContractError(
      `It drew ${nameOf(client)} with a \`module\` that is not written out in a Client element.`,
    )
  }
}
