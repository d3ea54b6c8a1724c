import { writeFileSync } from 'node:fs'
import { PAGES } from './pages.ts'

for (const [path, write] of Object.entries(PAGES)) writeFileSync(path, write(path))
