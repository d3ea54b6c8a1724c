export type Severity = 'error' | 'warning' | 'note'

/** What every problem with one code has in common. */
export interface ProblemKind {
  readonly severity: Severity
  /** What went wrong and what it costs, for the reference page. */
  readonly summary: string
  /** The remedy, unless the report gives a more exact one. */
  readonly fix: string
}

export type ProblemKinds = Readonly<Record<string, ProblemKind>>
