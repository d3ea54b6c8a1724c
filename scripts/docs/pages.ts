import { classicEventsPage } from './classic-events.ts'
import { compatibilityPage } from './compatibility.ts'
import { modEventsPage } from './mod-events.ts'
import { problemsPage } from './problems.ts'

/** What each generated page should hold, by its path. */
export const PAGES: Readonly<Record<string, (path: string) => string>> = {
  'docs/classic-events.md': classicEventsPage,
  'docs/compatibility.md': compatibilityPage,
  'docs/mod-events.md': modEventsPage,
  'docs/problems.md': problemsPage,
}
