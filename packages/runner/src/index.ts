export type { Health } from './health.ts'
export { createOperator } from './operator.ts'
export type { Operator } from './operator.ts'
export type { OperatorOptions, RunOptions } from './options.ts'
