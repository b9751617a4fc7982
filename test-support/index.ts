// What the tests of several packages share. They import it as 'test-support'.

export { kubeconfigFor, startControlPlane } from '../packages/control-plane/src/index.ts'
export { freePorts } from '../packages/control-plane/src/readiness.ts'
export * from './cluster.ts'
export * from './doubles.ts'
export * from './processes.ts'
export { damaged, FUZZ, outcomeOf, textsOf } from './fuzz.ts'
