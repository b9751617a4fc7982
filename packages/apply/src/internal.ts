// For Keelson's other packages. The tarball does not export it.

export { markOf, parentLabelOf } from './marks.ts'
