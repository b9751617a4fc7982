export { checkClashes } from './clashes.ts'
export type * from './contexts.ts'
export type { FieldOf, ValueAt } from './field-types.ts'
export {
  ABSENT,
  filtersChanges,
  matchesChange,
  matchesObject,
  PRESENT,
  sharedLabelSelector,
  watchesChanges,
} from './filters.ts'
export { isChange, isCleanup, isLevel, isPlanned, ofKind } from './handlers.ts'
export type { Handler, LevelHandler, PlannedHandler } from './handlers.ts'
export { chooseKinds } from './kinds.ts'
export type { HandlerResource } from './kinds.ts'
export type { DeclareIndex, Index } from './index-types.ts'
export type * from './level-types.ts'
export type { RelatedWatch } from './levels.ts'
export type { HandlerCall, Middleware } from './middleware.ts'
export type { On } from './on.ts'
export type * from './option-types.ts'
export { checkId, durationOf, stepOptionsOf } from './options.ts'
export type { FailurePolicy, StepSettings } from './options.ts'
export { createRegistry } from './registry.ts'
export type { Activity, LoginHandler, ProbeHandler, Registry } from './registry.ts'
export type * from './webhook-types.ts'
export { dnsLabelOf } from './webhooks.ts'
export type { AdmissionHandler, Conversion } from './webhooks.ts'
export { nextRunOf, type Schedule, scheduleOf } from './cron.ts'
export { ENDS_EARLY } from './middleware.ts'
export type * from './wait-types.ts'
export { callOption } from './call-option.ts'
