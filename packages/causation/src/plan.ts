import type { StopReason } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { deepFreeze, hasFinalizer, isJsonObject } from '@keelson/patch'
import { entryOf, type Progress, type State } from '@keelson/progress'
import { type Handler, isChange, isLevel, ofKind, type PendingHandler, type PlannedHandler } from '@keelson/registry'
import { keptFinalizer, planActive, planInvalid } from './active.ts'
import { finalizerOf } from './bookkeeping.ts'
import { standingConditions } from './conditions.ts'
import { planDeleting } from './deleting.ts'
import { restartProblem } from './interruptions.ts'
import { compactLevels, levelDueAt } from './levels.ts'
import { overridesOf } from './overrides.ts'
import type { FinalizerAction, Intent, Plan, PlanInput, Task } from './plan-types.ts'
import { progressCorrections } from './progress-conditions.ts'
import { HEALTHY_AFTER_MS, recordOf } from './records.ts'
import { correctionsWith, summaryFor } from './summary.ts'
import { taskFor } from './task.ts'
import { nextTickOf, timerProblem } from './timers.ts'
import { handlerKey, NONE } from './volatile.ts'
import { waitDueAt } from './waits.ts'

/** Decides what an object needs. It throws only if the user's code does: a filter, or a timer's `initialDelay`. */
export function plan(input: PlanInput): Plan {
  const { body, operator, specProblem, formerFinalizer, state, volatile } = input
  const { finalizers, deletionTimestamp } = body.metadata
  const hasOwn = hasFinalizer(finalizers, finalizerOf(operator))
  const hasFormer =
    formerFinalizer !== undefined &&
    formerFinalizer !== finalizerOf(operator) &&
    hasFinalizer(finalizers, formerFinalizer)
  const { isPaused, skipsCleanup, retry, unclear } = overridesOf(body, operator)

  const nothing = { isHandled: false, state, volatile, wanted: [] }
  let intent: Intent
  if (deletionTimestamp && skipsCleanup) intent = { ...nothing, needsFinalizer: false, cleanupSkipped: 'override' }
  else if (isPaused) intent = { ...nothing, needsFinalizer: keptFinalizer(input) }
  else if (deletionTimestamp) intent = planDeleting(input, hasOwn || hasFormer, retry)
  else intent = specProblem === undefined ? planActive(input, retry) : planInvalid(input, specProblem)

  let finalizer: FinalizerAction = 'keep'
  if (intent.needsFinalizer === true && (!hasOwn || hasFormer)) finalizer = 'add'
  if (intent.needsFinalizer === false && (hasOwn || hasFormer)) finalizer = 'remove'
  const stopReason = deletionTimestamp ? 'deleted' : isPaused ? 'paused' : 'mismatch'
  return schedule(input, intent, { finalizer, stopReason, problem: problemOf(input, intent, unclear) })
}

/** Begins the `specProblem` of an object that exceeds a limit of size. */
export const TOO_LARGE = 'The object is too large to handle, so make it smaller.'

function problemOf(input: PlanInput, intent: Intent, unclear: string | undefined): string | undefined {
  const { specProblem } = input
  if (specProblem !== undefined && intent.isHandled)
    return specProblem.startsWith(TOO_LARGE)
      ? specProblem
      : `The spec does not fit its schema, so edit it: ${specProblem}`
  return unclear
    ? `The annotation ${unclear} has no effect. Set it to "true" or "false".`
    : (restartProblem(intent) ?? timerProblem(input, intent))
}

/** Completes the plan by working out which of the wanted handlers are due now, and when the others will be. */
function schedule(
  input: PlanInput,
  intent: Intent,
  { finalizer, problem, stopReason }: Pick<Plan, 'finalizer' | 'problem'> & { readonly stopReason: StopReason },
): Plan {
  const { now, daemons = [], lingering = [] } = input
  const { state, volatile, wanted, isHandled } = intent
  const due: Task[] = []
  const waiting: PlannedHandler[] = []
  const failing: PlannedHandler[] = []
  const changes = wanted.filter(isChange)
  const pending = changes.length === 0 ? NONE : deepFreeze(changes.flatMap((handler) => pendingOf(state, handler)))
  let requeueAt = input.fightsDueAt ?? Infinity
  for (const handler of wanted) {
    const progress = recordOf(state, handler) ?? {}
    const running = daemons.find((daemon) => daemon.handler === handler)
    if (running) {
      const healthyAt = running.since + HEALTHY_AFTER_MS
      if (progress.work && healthyAt > now) requeueAt = Math.min(requeueAt, healthyAt)
      continue
    }
    const dueAt = isLevel(handler)
      ? levelDueAt(input, volatile, handler, progress, pending)
      : dueAtOf(input, intent, handler, progress)
    if (dueAt <= now) {
      if (!lingering.includes(handler)) due.push(taskFor(input, intent, handler, progress, pending))
      continue
    }
    requeueAt = Math.min(requeueAt, dueAt)
    if (isChange(handler)) waiting.push(handler)
    if (progress.work?.error !== undefined) failing.push(handler)
  }
  const summary =
    finalizer === 'remove' && input.body.metadata.deletionTimestamp ? undefined : summaryFor(input, intent, due)
  const progressConditions = progressCorrections(input, intent, due)
  const ofLevels = due.filter(({ handler }) => isLevel(handler))
  const ofTimers = due.filter(({ handler }) => handler.kind === 'timer')
  return {
    cause: changes[0]?.kind ?? 'none',
    isHandled,
    state: isSameState(state, input.state) ? input.state : state,
    volatile: compactLevels(input, volatile, due.length > 0),
    prune: intent.prune ?? [],
    conditions: correctionsWith(input, [...standingConditions(input, intent, failing), ...progressConditions], summary),
    progressConditions,
    summary,
    problem,
    finalizer,
    cleanupSkipped:
      finalizer === 'remove' && ofKind(input.handlers, 'delete').length > 0 ? intent.cleanupSkipped : undefined,
    tasks: [...due.filter(({ handler }) => isChange(handler)), ...ofLevels, ...ofTimers],
    waiting,
    pending,
    start: due.filter((task): task is Task<Handler<'daemon'>> => task.handler.kind === 'daemon'),
    stop: daemons.flatMap(({ handler }) => (wanted.includes(handler) ? [] : { handler, reason: stopReason })),
    requeueAt: requeueAt === Infinity ? undefined : requeueAt,
  }
}

function pendingOf(state: State, handler: Handler<PendingHandler['kind'] | 'delete'>): PendingHandler | [] {
  const { kind, id } = handler
  return kind === 'delete' ? [] : { kind, id, error: recordOf(state, handler)?.work?.error }
}

/** A cheap comparison. `state` was made by spreading `old`, so it has all of its keys, and most records are identical. */
function isSameState(state: State, old: State): boolean {
  if (state === old) return true
  for (const key in state) {
    const now = state[key as keyof State]
    const before = old[key as keyof State]
    if (now !== before && !hasSameMembers(now, before) && !isEqual(now, before)) return false
  }
  return true
}

function hasSameMembers(left: unknown, right: unknown): boolean {
  if (!isJsonObject(left) || !isJsonObject(right)) return false
  const keys = Object.keys(left)
  return (
    keys.length === Object.keys(right).length &&
    keys.every((key) => Object.hasOwn(right, key) && left[key] === right[key])
  )
}

function dueAtOf(input: PlanInput, { volatile }: Intent, handler: PlannedHandler, progress: Progress): number {
  const { work } = progress
  if (work?.failed) return Infinity
  const requeue = entryOf(volatile.requeues, handlerKey(handler))
  const restart = input.isGone ? undefined : entryOf(volatile.restarts, handlerKey(handler))
  return Math.max(
    work?.retryAt === undefined ? -Infinity : Date.parse(work.retryAt),
    requeue && requeue.target === work?.target ? requeue.at : -Infinity,
    restart?.notBefore ?? -Infinity,
    work?.awaiting ? waitDueAt(input, handler, work) : -Infinity,
    handler.kind === 'timer' ? nextTickOf(input, handler, progress, volatile) : -Infinity,
  )
}
