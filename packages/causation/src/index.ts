export { type Retried, retryDelay } from './backoffs.ts'
export { emptyBaseline, hasChanged, newBaseline, wantsChange } from './baselines.ts'
export { finalizerOf, hasSignsOfKopf, isKopfsAnnotation } from './bookkeeping.ts'
export { describeChange } from './change.ts'
export {
  CONTESTED,
  conditionsAfterCall,
  conditionsAtNextGeneration,
  conditionsIn,
  droppedConditionTypes,
  contestedConditions,
  generationSeen,
  isNewGeneration,
  ownedConditionTypes,
  shownFor,
  showsAlready,
  correctionsWithoutSubresource,
} from './conditions.ts'
export { decide, type Decided } from './decide.ts'
export { type Declaration, declarationOf, ignoredIn } from './declaration.ts'
export { type Debts, debtsOf, describePlaces, wasDeletedInRace } from './departure.ts'
export { afterFailure, isIgnored, shorten } from './failures.ts'
export type { Failure, Moment } from './failures.ts'
export { describeFight, type Fight, Fights } from './fights.ts'
export { restore, takesForNew } from './inherit.ts'
export type { Migration, Predecessor } from './inherit.ts'
export { endsOnMismatch, isAbortedByDeletion, mayDropPatch, outlivesObject, reasonToStop } from './interruptions.ts'
export { setsIn } from './level-records.ts'
export { levelOutcome } from './levels.ts'
export { LIFECYCLES, nextTask } from './lifecycles.ts'
export type { DueHandler, Lifecycle } from './lifecycles.ts'
export { type Action, type CallAction, callOf, nextAction, type Round, stuckDeletionConditions } from './next-action.ts'
export { progressOf, recordInventory, recordOutcome, recordStep, recordStepFailure, recordWait } from './outcome.ts'
export type { EndedCall, ObjectState, Outcome } from './outcome.ts'
export { entriesIn, idInEntry, overridesOf } from './overrides.ts'
export { absorbOwnPatch } from './own-writes.ts'
export type { OwnPatch } from './own-writes.ts'
export { plan, TOO_LARGE } from './plan.ts'
export type { FinalizerAction, HandledObject, Plan, PlanInput, RunningDaemon, Task } from './plan-types.ts'
export { quotesSecret, redact } from './redact.ts'
export { copyOfResult, putInStatus, storable } from './returned.ts'
export {
  conditionPatch,
  refusedConditionMembers,
  removalsIn,
  sparingConditions,
  statusToApply,
  unkeptConditionMembers,
} from './status-change.ts'
export {
  conditionKeysOf,
  isConditionUndone,
  mayBeRewrite,
  undoneInStatus,
  type UndoneStatus,
  yielding,
} from './status-fights.ts'
export { daemonDelayOf, daemonTaskAt, taskFor } from './task.ts'
export { freshVolatile } from './volatile.ts'
export type { VolatileState } from './volatile.ts'
export { fromSeen, isSecret, targetOf, watchedPath, watchedValue } from './watched.ts'
export {
  correctionsWith,
  heldUpSummary,
  isOfSummary,
  observedBy,
  shownSummary,
  SUMMARY_TYPES,
  withSummary,
} from './summary.ts'
export { isProgressCondition } from './progress-conditions.ts'
export { describeTriggers } from './triggers.ts'
export {
  approvalOf,
  describeWait,
  describeWaiting,
  isSettled,
  judgeWait,
  pendingWaitsIn,
  waitRefusalOf,
  type WaitRequest,
} from './waits.ts'
