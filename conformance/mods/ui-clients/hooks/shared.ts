export const shared = { owner: 'nobody' }
