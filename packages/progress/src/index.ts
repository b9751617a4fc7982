export { conceal, fingerprint, NotKept, recall, saltOf } from './digests.ts'
export { readState, writeState } from './format.ts'
export type { Reading } from './format.ts'
export { isBehind } from './order.ts'
export { keyIdIn, type Signed, stateSigner, type StateSigner } from './signature.ts'
export {
  entryOf,
  freshState,
  hasFailures,
  mapValues,
  NO_ENTRIES,
  RECORD_KINDS,
  withoutEntry,
  withProgress,
} from './state.ts'
export type { Failures, Progress, RecordKind, Records, State, Wait, Work } from './state.ts'
export { annotationStorage, isStateAnnotation, MARKER, sparingState, STATUS_MEMBER, statusStorage } from './storage.ts'
export type { StateStorage, StorageFactory } from './storage.ts'
