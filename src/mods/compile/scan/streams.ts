// Repeats a little of the event table, which takes longer to load than a small mod takes to compile.
const STREAMING_EVENTS = ['process.spawn', 'turn.step']
const BUILT_IN_NOUN =
  /^(agent|attribution|audio|classic|clock|command|config|engine|env|fs|http|mcp|model|plugin|process|prompt|session|settings|skill|state|store|telemetry|theme|tool|turn|ui|vcs|wasm)\./

/** Whether a hook on `pattern` is an async generator. Unknown for an added noun, until that noun exists. */
export function takesGenerator(pattern: string): boolean | undefined {
  if (STREAMING_EVENTS.includes(pattern)) return true
  return BUILT_IN_NOUN.test(pattern) || /[*!]/.test(pattern) ? false : undefined
}
