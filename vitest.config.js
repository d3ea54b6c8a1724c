import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,ts}'],
    exclude: ['test/**/fixtures/**', 'test/hosts/programs/**'],
    testTimeout: 60_000,
  },
})
