import { defineConfig } from 'vitest/config'

export default defineConfig({ test: { include: ['scripts/parity/*.test.js'], testTimeout: 60_000 } })
