const MASK = '[REDACTED]'

const SECRET_NAME =
  '(?:pass(?:word|wd|phrase)|[_-](?:pass|pwd)|secret(?:_key_base)?|token|credentials?|(?:api|access|secret|private|signing|account|master|encryption)[_-]?key)'
const QUOTED = String.raw`"(?:[^"\\\n]|\\.){1,4096}"|'[^'\n]{1,4096}'`

/** Tokens that their issuers made easy to recognise. */
const TOKENS = [
  'sk-[\\w-]{20,}',
  '[sr]k_(?:live|test)_\\w{16,}',
  'gh[oprsu]_\\w{30,}',
  'github_pat_\\w{30,}',
  'glpat-[\\w-]{20,}',
  'xox[a-z]-[\\w-]{10,}',
  'npm_\\w{36,}',
  'hf_\\w{30,}',
  'A[KS]IA[A-Z0-9]{16}',
  'AIza[\\w-]{35}',
  'ya29\\.[\\w-]{20,}',
  'whsec_\\w{20,}',
  'pypi-[\\w-]{50,}',
  'eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}\\.[\\w-]*',
]

/** What comes before a password on the command lines that take it with no telling name. */
const PASSWORD_FLAGS = [
  String.raw`curl\b[^\n|;&]{0,256}? (?:-u ?|--user[ =])(?=\S{0,256}:)`,
  String.raw`(?:mysql|mariadb)[^\n|;&]{0,256}? -p`,
  String.raw`(?:sshpass|login)\b[^\n|;&]{0,256}? -p ?`,
  'aws_(?:secret_access_key|session_token) (?![ =:])',
]

// Each starts at a fixed word or has a bound, so none takes quadratic time on a long text.
// The first group, where there is one, stays.
const PATTERNS = [
  /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{1,40}-----|$)/g,
  new RegExp(`()(?<![\\w-])(?:${TOKENS.join('|')})`, 'g'),
  /(:\/\/)[^\s/:@"']{0,256}:[^\s/"']{1,256}(?=@)/g,
  /(https?:\/\/)[\w-]{20,256}(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
  /([?&](?:key|sig|(?:x-amz-|x-goog-)?signature)=)[^\s"'&]+/gi,
  new RegExp(`([A-Z\\d]_KEY=)(?:${QUOTED}|[^\\s"']+)`, 'g'),
  new RegExp(`(\\b(?:${PASSWORD_FLAGS.join('|')}))(?:${QUOTED}|[^\\s"']+)`, 'g'),
  /(authorization["']?[ \t]{0,8}[:=][ \t]{0,8}["']?)(?:(?:basic|bearer|token) +)?[^\s"']+/gi,
  /(cookie["']?[ \t]{0,8}:[ \t]{0,8}["']?)[^\s"'=]{1,256}=[^\r\n"']*/gi,
  /(\bbearer )[\w.~+/=-]{16,}/gi,
  new RegExp(`(${SECRET_NAME}["']?[ \\t]{0,8}[:=][ \\t]{0,8})(?:${QUOTED}|["']?[^\\s"'&=]+=*)`, 'gi'),
  new RegExp(`(--${SECRET_NAME} )(?:${QUOTED}|[^\\s"'-][^\\s"']*)`, 'gi'),
]

/** Masks the credentials that `text` seems to hold. Best effort: it knows common tokens and telling names. */
export function redact(text: string): string {
  return PATTERNS.reduce((masked, pattern) => masked.replace(pattern, mask), text)
}

const SECRET_FIELD = new RegExp(`(?:${SECRET_NAME}|authorization|cookie)$`, 'i')

/** The mask, if a field's name alone shows that whatever it holds is a secret. */
export function maskFor(name: string): string | undefined {
  return SECRET_FIELD.test(name) ? MASK : undefined
}

function mask(match: string, kept: string): string {
  const [, quote = ''] = /^(["']).*\1$/s.exec(match.slice(kept.length)) ?? []
  return `${kept}${quote}${MASK}${quote}`
}
