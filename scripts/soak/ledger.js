const EXAMPLES = 5

class Tally extends Map {
  add(name) {
    this.set(name, (this.get(name) ?? 0) + 1)
  }

  get total() {
    return [...this.values()].reduce((sum, count) => sum + count, 0)
  }

  toString() {
    const counts = [...this].sort(([, a], [, b]) => b - a).map(([name, count]) => `${name} ${count}`)
    return [this.total, ...(counts.length > 0 ? [`(${counts.join(', ')})`] : [])].join(' ')
  }
}

export const calls = new Tally()
export const faults = new Tally()
export const problems = new Tally()
export const sessions = new Tally()
export const violations = new Tally()

/** Notes a broken promise unless `isKept`, and shows the first few of each kind. */
export function insist(isKept, violation, evidence) {
  if (isKept) return
  violations.add(violation)
  if (violations.get(violation) <= EXAMPLES) console.log(`VIOLATION: ${violation}:`, evidence)
}
