export * from '@keelson/testing'
export { verifyOperator } from '@keelson/verify'
export type { Difference, Finding, Hooks, VerifyOptions, VerifyReport } from '@keelson/verify'
