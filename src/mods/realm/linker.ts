import { openDisposalScope } from './using.ts'

/** What the script of a compiled file is given. See `compile/script.ts` for the other side. */
export interface ModuleLink {
  /** What lowered syntax calls, by the transformer's names. */
  readonly helpers: object
  /** The namespace that a specifier means. It may not be filled yet. */
  from(specifier: string): object
  /** Publishes the file's exports, and resolves when all that the file imports has run. */
  declare(exports: Readonly<Record<string, () => unknown>>): Promise<void>
}

export interface LinkedFile {
  /** What the file's script evaluated to. */
  readonly run: (link: ModuleLink) => Promise<void>
  readonly imports: Readonly<Record<string, string>>
}

interface Instance {
  readonly namespace: object
  /** The paths of the files that it imports, in order. */
  readonly dependencies: readonly string[]
  /** Runs the file's body the first time, and gives the same outcome ever after. */
  readonly evaluate: () => Promise<void>
}

/** Runs compiled files as ES modules: each once, after its imports. Gives a function that imports one. */
export function link(
  files: Readonly<Record<string, LinkedFile>>,
  builtIn: (name: string) => object,
): (path: string) => Promise<object> {
  const instances = new Map<string, Instance>()

  function instanceOf(path: string): Instance {
    let instance = instances.get(path)
    if (!instance) {
      instance = instantiate(path)
      instances.set(path, instance)
    }
    return instance
  }

  function instantiate(path: string): Instance {
    const file = files[path]
    if (!file) throw new Error(`${path} is not among the compiled files.`)
    const { run, imports } = file
    const namespace: object = Object.create(null, { [Symbol.toStringTag]: { value: 'Module' } })
    let start: () => void
    // The body waits in `declare`. Its functions are hoisted by then, as an import cycle needs.
    const finished = run({
      helpers: { usingCtx: openDisposalScope },
      from(specifier) {
        const target = imports[specifier] ?? specifier
        return Object.hasOwn(files, target) ? instanceOf(target).namespace : builtIn(target)
      },
      declare(exports) {
        for (const [name, get] of Object.entries(exports)) {
          Object.defineProperty(namespace, name, { get, enumerable: true })
        }
        Object.freeze(namespace)
        return new Promise(resolve => {
          start = resolve
        })
      },
    })
    return {
      namespace,
      dependencies: Object.values(imports).filter(target => Object.hasOwn(files, target)),
      evaluate() {
        start()
        return finished
      },
    }
  }

  function inRunningOrder(path: string, seen = new Set<string>(), order: Instance[] = []): Instance[] {
    if (seen.has(path)) return order
    seen.add(path)
    const instance = instanceOf(path)
    for (const dependency of instance.dependencies) inRunningOrder(dependency, seen, order)
    order.push(instance)
    return order
  }

  return async path => {
    for (const instance of inRunningOrder(path)) await instance.evaluate()
    return instanceOf(path).namespace
  }
}
