// The plugins that are timed are written inline in the test.
export const register = () => {}
