import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { include: ['test/hosts/programs/*.test.ts'], testTimeout: 180_000 },
})
