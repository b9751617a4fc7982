export * from '@keelson/testing'
export { verifyOperator } from '@keelson/verify'
export type { Difference, Finding, VerifyHooks, VerifyOptions, VerifyReport } from '@keelson/verify'
