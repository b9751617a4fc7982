// Exports for Keelson's other packages only. The published package does not include this entry point.

export { readText } from './auth/access.ts'
export { connect } from './client.ts'
export type { Connection } from './client.ts'
export { usernameOf } from './identity.ts'
