// For Keelson's other packages. The tarball does not export it.

export { connect } from './client.ts'
export type { Connection } from './client.ts'
export { usernameOf } from './identity.ts'
