const HUNK_HEAD = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/

/** Whether `source` holds unified-diff hunks, each as long as its head says. */
export function isDiff(source: string): boolean {
  let hunks = 0
  let before = 0
  let after = 0
  for (const line of source.replace(/\n$/, '').split('\n')) {
    const head = HUNK_HEAD.exec(line)
    if (before === 0 && after === 0) {
      if (!head) continue
      hunks++
      before = Number(head[1] ?? 1)
      after = Number(head[2] ?? 1)
    } else if (!line.startsWith('\\')) {
      if (!/^([ +-]|$)/.test(line)) return false
      if (!line.startsWith('+')) before--
      if (!line.startsWith('-')) after--
    }
  }
  return hunks > 0 && before === 0 && after === 0
}
