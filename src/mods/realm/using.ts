/** What the transformer makes of a block with `using` in it. The short names are its own. */
interface DisposalScope {
  /** What the block threw, once it has. */
  e?: unknown
  /** `using` */
  u<Resource>(resource: Resource): Resource
  /** `await using` */
  a<Resource>(resource: Resource): Resource
  /** Ends the block. */
  d(): Promise<void> | undefined
}

type Disposal = { readonly dispose: () => unknown; readonly isAwaited: boolean }

declare const SuppressedError: new (error: unknown, suppressed: unknown) => Error

/** `using` declarations, which Node 20 cannot parse. */
export function openDisposalScope(): DisposalScope {
  const disposals: Disposal[] = []

  function hold<Resource>(resource: Resource, isAwaited: boolean): Resource {
    if (resource === null || resource === undefined) return resource
    const methods = resource as Record<symbol, unknown>
    const method = (isAwaited ? methods[Symbol.asyncDispose] : undefined) ?? methods[Symbol.dispose]
    if (typeof method !== 'function')
      throw new TypeError('The value of a using declaration is not disposable.')
    disposals.push({ dispose: () => method.call(resource), isAwaited })
    return resource
  }

  function fail(error: unknown): void {
    scope.e = 'e' in scope ? new SuppressedError(error, scope.e) : error
  }

  function end(): Promise<void> | undefined {
    for (let disposal = disposals.pop(); disposal; disposal = disposals.pop()) {
      try {
        const outcome = disposal.dispose()
        if (disposal.isAwaited) return Promise.resolve(outcome).catch(fail).then(end)
      } catch (error) {
        fail(error)
      }
    }
    if ('e' in scope) throw scope.e
    return undefined
  }

  const scope: DisposalScope = {
    u: resource => hold(resource, false),
    a: resource => hold(resource, true),
    d: end,
  }
  return scope
}
