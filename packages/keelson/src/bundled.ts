// `keelson build` makes this module the start of an operator's bundle.

export { runBundle } from '@keelson/cli/internal'
