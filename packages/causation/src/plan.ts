import type { StopReason } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { deepFreeze, hasFinalizer } from '@keelson/patch'
import { entryOf, type Progress, type State } from '@keelson/progress'
import { type Handler, isChange, isLevel, ofKind, type PendingHandler, type PlannedHandler } from '@keelson/registry'
import { finalizerOf } from './bookkeeping.ts'
import { whileDeleting } from './deletion.ts'
import { levelDueAt, noticeLevels } from './levels.ts'
import { whileInvalid, whileLiving } from './living.ts'
import { nameOf, NONE } from './local.ts'
import { overridesOf } from './overrides.ts'
import { HEALTHY_AFTER_MS, recordOf } from './records.ts'
import type { FinalizerAction, Intent, Plan, Situation, Task } from './situation.ts'
import { taskFor } from './task.ts'
import { nextTickOf } from './timers.ts'

/** Decides what an object needs. It throws only if a handler's filter does. */
export function plan(situation: Situation): Plan {
  const { body, operator, specProblem, formerFinalizer, state, local } = situation
  const { finalizers, deletionTimestamp } = body.metadata
  const hasOwn = hasFinalizer(finalizers, finalizerOf(operator))
  const hasFormer =
    formerFinalizer !== undefined &&
    formerFinalizer !== finalizerOf(operator) &&
    hasFinalizer(finalizers, formerFinalizer)
  const { isPaused, skipsCleanup, retry } = overridesOf(body, operator)

  const nothing = { isOurs: false, state, local, wanted: [] }
  let intent: Intent
  if (deletionTimestamp && skipsCleanup) intent = { ...nothing, holds: false, cleanupSkipped: 'override' }
  else if (isPaused) intent = { ...nothing, holds: undefined }
  else if (deletionTimestamp) intent = whileDeleting(situation, hasOwn || hasFormer, retry)
  else intent = specProblem === undefined ? whileLiving(situation, retry) : whileInvalid(situation, specProblem)

  let finalizer: FinalizerAction = 'keep'
  if (intent.holds === true && (!hasOwn || hasFormer)) finalizer = 'add'
  if (intent.holds === false && (hasOwn || hasFormer)) finalizer = 'remove'
  return schedule(situation, intent, finalizer, deletionTimestamp ? 'deleted' : isPaused ? 'paused' : 'mismatch')
}

function schedule(situation: Situation, intent: Intent, finalizer: FinalizerAction, reason: StopReason): Plan {
  const { now, daemons = [] } = situation
  const { state, local, wanted, isOurs } = intent
  const due: Task[] = []
  const waiting: PlannedHandler[] = []
  const changes = wanted.filter(isChange)
  const pending = changes.length === 0 ? NONE : deepFreeze(changes.flatMap((handler) => pendingOf(state, handler)))
  let wakeAt = Infinity
  for (const handler of wanted) {
    const progress = recordOf(state, handler) ?? {}
    const running = daemons.find((daemon) => daemon.handler === handler)
    if (running) {
      const healthyAt = running.since + HEALTHY_AFTER_MS
      if (progress.work && healthyAt > now) wakeAt = Math.min(wakeAt, healthyAt)
      continue
    }
    const dueAt = isLevel(handler)
      ? levelDueAt(situation, local, handler, progress, pending)
      : dueAtOf(situation, intent, handler, progress)
    if (dueAt <= now) due.push(taskFor(situation, intent, handler, progress, pending))
    else wakeAt = Math.min(wakeAt, dueAt)
    if (dueAt > now && isChange(handler)) waiting.push(handler)
  }
  const ofLevels = due.filter(({ handler }) => isLevel(handler))
  const ofTimers = due.filter(({ handler }) => handler.kind === 'timer')
  return {
    cause: changes[0]?.kind ?? 'none',
    isOurs,
    state: isSameState(state, situation.state) ? situation.state : state,
    local: noticeLevels(situation, local, due.length > 0),
    prune: intent.prune ?? [],
    blocked: intent.blocked ?? [],
    finalizer,
    cleanupSkipped:
      finalizer === 'remove' && ofKind(situation.handlers, 'delete').length > 0 ? intent.cleanupSkipped : undefined,
    tasks: [...due.filter(({ handler }) => isChange(handler)), ...ofLevels, ...ofTimers],
    waiting,
    pending,
    start: due.filter((task): task is Task<Handler<'daemon'>> => task.handler.kind === 'daemon'),
    stop: daemons.flatMap(({ handler }) => (wanted.includes(handler) ? [] : { handler, reason })),
    wakeAt: wakeAt === Infinity ? undefined : wakeAt,
  }
}

function pendingOf(state: State, handler: Handler<PendingHandler['kind'] | 'delete'>): PendingHandler | [] {
  const { kind, id } = handler
  return kind === 'delete' ? [] : { kind, id, error: recordOf(state, handler)?.work?.error }
}

/** `state` was made by spreading `old`, so it has all its keys, and mostly the very same members. */
function isSameState(state: State, old: State): boolean {
  if (state === old) return true
  for (const key in state) {
    const [now, before] = [state[key as keyof State], old[key as keyof State]]
    if (now !== before && !isEqual(now, before)) return false
  }
  return true
}

function dueAtOf(situation: Situation, { local }: Intent, handler: PlannedHandler, progress: Progress): number {
  const { work } = progress
  if (work?.failed) return Infinity
  const requeue = entryOf(local.requeues, nameOf(handler))
  return Math.max(
    work?.retryAt === undefined ? -Infinity : Date.parse(work.retryAt),
    requeue && requeue.target === work?.target ? requeue.at : -Infinity,
    handler.kind === 'timer' ? nextTickOf(situation, handler, progress, local) : -Infinity,
  )
}
