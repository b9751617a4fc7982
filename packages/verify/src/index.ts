export { serveParent } from './process/serve.ts'
export type { Difference, Finding, VerifyHooks, VerifyOptions, VerifyReport } from './types.ts'
export { verifyOperator } from './verify-operator.ts'
