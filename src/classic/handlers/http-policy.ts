import type { Environment, HandlerSettings, HttpHandler } from '../../config/types.ts'
import { fitsWildcard } from '../patterns.ts'

const VARIABLE = /\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))/g

/**
 * The origin and the path are tested apart, on the parsed URL. Else `https://*.example.com/*` would admit
 * `https://evil.test/.example.com/`, and `http://localhost:*` would admit `http://localhost:x@evil.test`.
 */
export function isUrlAllowed(url: URL, patterns: readonly string[] | undefined): boolean {
  const withPort = `${url.protocol}//${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`
  return (
    patterns?.some(pattern => {
      const [, origin = '', path] = /^((?:[^/]*:\/\/)?[^/]*)(\/.*)?$/s.exec(pattern) ?? []
      const fitsOrigin = [url.origin, withPort].some(each => fitsWildcard(origin.toLowerCase(), each))
      return fitsOrigin && fitsWildcard(path ?? (origin.endsWith('*') ? '*' : '/'), url.pathname + url.search)
    }) ?? true
  )
}

/** A handler's headers, and the variables in them that were left empty because they are not allowed. */
export function expandHeaders(
  handler: HttpHandler,
  env: Environment,
  { httpHookAllowedEnvVars }: HandlerSettings,
): { headers: Record<string, string>; withheld: string[] } {
  const withheld = new Set<string>()

  function expand(_written: string, braced: string | undefined, bare: string): string {
    const name = braced ?? bare
    if (handler.allowedEnvVars?.includes(name) && (httpHookAllowedEnvVars?.includes(name) ?? true))
      return env[name] ?? ''
    withheld.add(name)
    return ''
  }

  // A line break in a value would start a header of its own.
  const entries = Object.entries(handler.headers ?? {}).map(([name, value]) => [
    name.toLowerCase(),
    value.replace(VARIABLE, expand).replace(/\p{Cc}/gu, ''),
  ])
  return { headers: Object.fromEntries(entries), withheld: [...withheld] }
}
