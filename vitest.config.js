import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,ts}'],
    exclude: ['test/**/fixtures/**', 'test/hosts/programs/**'],
    testTimeout: 60_000,
    // The default of one second is too little for a process to start on a loaded machine.
    expect: { poll: { timeout: 30_000 } },
  },
})
