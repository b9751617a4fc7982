export { serveParent } from './process/serve.ts'
export type { Difference, Finding, Hooks, VerifyOptions, VerifyReport } from './types.ts'
export { verifyOperator } from './verify-operator.ts'
