import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readInstructions } from '../../src/nouns/fs/instructions.ts'
import { formatStore, parseStore } from '../../src/nouns/store/format.ts'
import { fileNameFor } from '../../src/system/private-files.ts'
import { redact } from '../../src/system/redact.ts'

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 7, numRuns: 200 })
const anyText = fc.string({ unit: 'binary' })
const word = fc.stringMatching(/^[A-Za-z0-9]{36}$/)

const contents = fc
  .array(fc.tuple(fc.oneof(anyText, fc.constant('__proto__')), fc.json(), fc.nat()))
  .map(rows => ({
    lastVersion: rows.length,
    entries: new Map(rows.map(([key, json, version]) => [key, { value: JSON.parse(json), version }])),
  }))

test('a store reads back as it was written', () =>
  holds(contents, each => {
    const text = formatStore(each)
    const parsed = parseStore(Buffer.from(text)).contents
    expect([...parsed.entries.keys()]).toEqual([...each.entries.keys()])
    expect(formatStore(parsed)).toBe(text)
  }))

test('a store that is cut anywhere is damaged, never smaller', () =>
  holds(contents, fc.nat(), (each, at) => {
    const bytes = Buffer.from(formatStore(each).trimEnd())
    expect(parseStore(bytes.subarray(0, at % bytes.length))).toHaveProperty('damage')
  }))

test('any text makes a safe file name of its own', () =>
  holds(anyText, text => {
    const names = [`${text}a`, `${text}A`, `${text}\uD800`, `${text}\uD801`].map(fileNameFor)
    expect(new Set(names).size).toBe(4)
    for (const name of names) expect(name).toMatch(/^[a-z0-9-]{34,73}$/)
  }))

test('nothing in code or a comment is imported', () =>
  holds(
    fc.array(fc.constantFrom('```\n@no\n```', '~~~\n@no\n~~~', '`a @no`', '<!--\n@no -->', 'me@no', 'Text')),
    lines => {
      expect(readInstructions([...lines, 'See @a\\ b.md'].join('\n')).imports).toEqual(['a b.md'])
    },
  ))

test.each([
  'ghp_SECRET',
  'sk-ant-SECRET',
  'export DB_PASSWORD=SECRET',
  'curl "https://example.com/?access_token=SECRET&page=2"',
  'curl -H "Authorization: Bearer SECRET"',
  'curl -H "X-Api-Key: SECRET"',
  'Cookie: theme=dark; session=SECRET',
  'login --password SECRET',
  'DB_PASS=SECRET npm start',
  'STRIPE_KEY="SECRET" npm start',
  'curl -s -u me:SECRET https://example.com',
  'curl "https://example.com/a?sv=1&sig=SECRET"',
  'curl https://hooks.slack.com/services/T1/B2/SECRET',
  'git clone https://SECRET@example.com/a.git',
  'mysql -u root -pSECRET shop',
  'sshpass -p SECRET ssh example.com',
  'docker login -u me -p SECRET',
  'aws configure set aws_secret_access_key SECRET',
  'postgres://me:SECRET@localhost/db',
  '{"clientSecret": "two words SECRET"}',
  'AWS_SECRET_ACCESS_KEY = SECRET',
  '-----BEGIN RSA PRIVATE KEY-----\nSECRET\n-----END RSA PRIVATE KEY-----',
])('masks %j', form =>
  holds(word, secret => {
    const masked = redact(`before ${form.replace(/(?<!AWS_)SECRET/, secret)}\nafter`)
    expect(masked).toMatch(/^before .*\[REDACTED\].*\nafter$/)
    expect(masked).not.toContain(secret)
  }),
)

test('leaves ordinary text alone, and quotes in place', () => {
  const text =
    'git@example.com:a/b.git http://localhost:80/a@b max_tokens: 5 task-0123456789abcdef012345 token === a'
  expect(redact(text)).toBe(text)
  const commands = 'PWD=/a mkdir -p b; docker run -u 1:1 -p 80:80 c; mysql -p shop; git push -u origin'
  expect(redact(commands)).toBe(commands)
  expect(redact('{"password":"a\\"b","user":"c"}')).toBe('{"password":"[REDACTED]","user":"c"}')
})
