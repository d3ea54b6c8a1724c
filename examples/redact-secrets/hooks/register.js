const SECRETS = [
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\b(?:gh[oprsu]_|github_pat_|npm_|sk-|xox[abpr]-)[\w-]{20,}/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*-----END [A-Z ]*PRIVATE KEY-----/g,
]

function redact(value) {
  if (typeof value === 'string')
    return SECRETS.reduce((text, form) => text.replace(form, '[redacted]'), value)
  if (Array.isArray(value)) return value.map(redact)
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, redact(field)]))
}

export function register(on) {
  on('tool.call', async (_$, e, next) => redact(await next(e))).catch(() => ({
    deny: 'The result could not be checked for secrets.',
  }))
}
