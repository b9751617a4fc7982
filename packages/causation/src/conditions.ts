// Decides what the conditions of level-triggered handlers say: after a call, and while no call can be made.

import type { Readiness } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { type Condition, type ConditionUpdate, isJsonObject } from '@keelson/patch'
import { type Handler, isLevel, type PlannedHandler } from '@keelson/registry'
import type { Declaration } from './declaration.ts'
import { shorten } from './failures.ts'
import { describeFight, type Fight } from './fights.ts'
import type { EndedCall, Outcome } from './outcome.ts'
import type { OwnPatch } from './own-writes.ts'
import type { HandledObject, Intent, Plan, PlanInput, Task } from './plan-types.ts'
import { recordOf } from './records.ts'
import { handlerKey, type LevelCall, NONE } from './volatile.ts'
import { type Body, keepsContent, type Snapshot } from './watched.ts'

/** An interim condition says why its handler has not been called, in place of the handler's own result. */
export const INVALID_SPEC = 'InvalidSpec'
export const WAITING = 'WaitingForConcurrencyKey'
export const CONTESTED = 'Contested'

const MAX_MESSAGE_LENGTH = 2000
export const REASONS = { error: 'Error', temporary: 'TemporaryError', permanent: 'PermanentError', timeout: 'Timeout' }

export function conditionsIn({ status }: Body): Condition[] | undefined {
  return isJsonObject(status) && Array.isArray(status.conditions)
    ? (status.conditions as unknown as Condition[])
    : undefined
}

export function shownFor(body: Body, type: string): Condition | undefined {
  // The list may hold anything if the CRD has no schema for it.
  return conditionsIn(body)?.find((condition) => condition?.type === type)
}

function conditionTypeOf(handler: Handler): string | undefined {
  return isLevel(handler) ? handler.condition : undefined
}

/** Returns the generation for a condition to report. The conditions of most built-in kinds have no field for one. */
export function generationOf({ apiVersion, kind, metadata }: Body): number | undefined {
  const hasField = apiVersion.includes('.') || kind === 'Service' || kind === 'PodDisruptionBudget'
  return hasField ? metadata.generation : undefined
}

/** Returns the generation that a call has seen: that of its body, raised by those of its writes that left the spec alone. */
export function generationSeen(task: Task, writes: readonly OwnPatch[]): number | undefined {
  let seen = generationOf(task.body)
  for (const write of writes)
    if (write.before.metadata.generation === seen && keepsContent(task, write)) seen = write.after.metadata.generation
  return seen
}

export function failureShownFor(failure: Extract<Outcome, { message: string }>): NonNullable<LevelCall['failure']> {
  const reason = failure.type === 'waiting' ? REASONS.error : (failure.reason ?? REASONS[failure.type])
  return { reason, message: failure.message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed() }
}

/** A handler says that the object is not ready by its verdict, or by a `Ready` condition in the status that it returns. */
export function unreadinessIn(declared: Declaration | undefined, body: Body): LevelCall['unready'] {
  const returned = declared?.conditions.find(
    (update) =>
      update.type === 'Ready' && update.status !== true && update.status !== 'True' && !isCopied(update, { body }),
  )
  const why = declared?.readiness.ready === false ? declared.readiness : returned
  return why && { reason: why.reason ?? 'NotReady', message: why.message ?? '' }
}

/** Whether a returned condition was merely copied from the status. Such a condition still belongs to its writer. */
function isCopied(update: ConditionUpdate, { body }: Pick<Task, 'body'>): boolean {
  return conditionsIn(body)?.some((condition) => isEqual(condition, update)) === true
}

/**
 * Returns the conditions to write on `body` after a call: those that the handler returned, and its own. While a
 * `fight` is open, what the handler has declared is not true, so its own condition names the fight.
 */
export function conditionsAfterCall(
  { task, outcome, declared }: Omit<EndedCall, 'moment'>,
  body: Body,
  observedGeneration: number | undefined,
  fight?: Fight,
): ConditionUpdate[] {
  // The writer of a copied condition may have changed it since the call began.
  const returned = (declared?.conditions ?? []).flatMap((update) =>
    isCopied(update, task) ? (shownFor(body, update.type) ?? []) : { observedGeneration, ...update },
  )
  const type = conditionTypeOf(task.handler)
  if (!type) return returned
  const result: Partial<Readiness> =
    'message' in outcome
      ? failureShownFor(outcome)
      : fight
        ? { reason: CONTESTED, message: describeFight(fight) }
        : (declared?.readiness ?? {})
  const { ready = false, reason = 'NotReady', message } = result
  return [
    ...returned.filter((other) => other.type !== type),
    { type, status: ready, reason, message, observedGeneration },
  ]
}

/** Returns the types of the conditions that the handler owns after a call. */
export function ownedConditionTypes(task: Task, declared: Declaration | undefined): Task['conditionTypes'] {
  if (!declared?.status) return task.conditionTypes
  const types = declared.conditions.filter((update) => !isCopied(update, task)).map(({ type }) => type)
  return types.length > 0 ? types : undefined
}

/**
 * Returns the types that the handler returned last time and no longer does. We must remember them ourselves: unless the
 * schema makes `conditions` a map, the server does not record which field manager set each condition.
 */
export function droppedConditionTypes({ conditionTypes, handler }: Task, { conditions }: Declaration): string[] {
  const isKept = (type: string): boolean =>
    type === conditionTypeOf(handler) || conditions.some((update) => update.type === type)
  return conditionTypes?.filter((type) => !isKept(type)) ?? []
}

/**
 * Returns a condition for each of the handlers whose present condition is wrong. `reportOf` says what it should be, or
 * returns undefined to leave it.
 */
function corrections(
  body: Body,
  handlers: readonly PlannedHandler[],
  reportOf: (handler: PlannedHandler, shown: Condition | undefined, isOutdated: boolean) => LevelCall['failure'],
): ConditionUpdate[] {
  const observedGeneration = generationOf(body)
  const updates: ConditionUpdate[] = []
  for (const handler of handlers) {
    const type = conditionTypeOf(handler)
    if (!type || updates.some((update) => update.type === type)) continue
    const shown = shownFor(body, type)
    const isInterim = [INVALID_SPEC, WAITING, CONTESTED].includes(shown?.reason ?? '')
    // A condition without a generation may be in a kind whose schema has no field for one.
    const isOldGeneration = (shown?.observedGeneration ?? observedGeneration) !== observedGeneration
    const report = reportOf(handler, shown, isInterim || isOldGeneration)
    const update = report && { type, status: false, ...report, observedGeneration }
    if (update && (isOldGeneration || !showsAlready(body, update))) updates.push(update)
  }
  return updates
}

/** Whether the object shows a condition already, whatever its generation. */
export function showsAlready(body: Body, { type, status, reason, message = '' }: ConditionUpdate): boolean {
  const shown = shownFor(body, type)
  const text = typeof status === 'boolean' ? (status ? 'True' : 'False') : status
  return shown?.status === text && (shown.reason ?? reason) === reason && (shown.message ?? '') === message
}

/** Whether the object has been edited since the last call of a level-triggered handler in this term. */
export function isNewGeneration({ body, lastBody }: Task): boolean {
  return lastBody !== undefined && lastBody.metadata.generation !== body.metadata.generation
}

/** Returns the conditions for an object whose handlers cannot run, because its state or its finalizer is contested. */
export function contestedConditions(
  { body, handlers }: Pick<HandledObject, 'body' | 'handlers'>,
  fight: Fight,
): ConditionUpdate[] {
  return corrections(body, handlers, (_, shown) => shown && { reason: CONTESTED, message: describeFight(fight) })
}

/**
 * Returns the corrections for handlers that are not due. A handler that an invalid spec blocks says so. A handler that
 * has failed says so again, if its condition has since been replaced by an interim one or is for an older generation.
 */
export function standingConditions(
  { body, specProblem }: PlanInput,
  { blocked = NONE, state, volatile }: Intent,
  failing: readonly PlannedHandler[],
): readonly ConditionUpdate[] {
  if (specProblem !== undefined)
    return corrections(body, blocked, () => ({ reason: INVALID_SPEC, message: specProblem }))
  if (failing.length === 0) return NONE
  return corrections(body, failing, (handler, shown, isOutdated) => {
    if (!shown || !isOutdated) return undefined
    // After a restart, only the stored error is known.
    const { error = '', failed } = recordOf(state, handler)?.work ?? {}
    const stored = { reason: failed ? REASONS.permanent : REASONS.error, message: error }
    return volatile.levels[handlerKey(handler)]?.failure ?? stored
  })
}

/**
 * Returns the corrections while a call waits for its concurrency key, which the due handlers report. A result for the
 * present generation stays, so that a resync which has to wait does not make a ready object look unready.
 */
export function waitingConditions(
  { body }: Snapshot,
  { tasks, conditions }: Pick<Plan, 'tasks' | 'conditions'>,
  { task, concurrency }: { readonly task: Task; readonly concurrency?: { key: string; limit: number } },
): ConditionUpdate[] {
  const { key = '', limit } = concurrency ?? {}
  const { kind, id } = task.handler
  const what = key.startsWith('key:') ? `the concurrency key '${shorten(key.slice(4))}'` : 'its concurrency limit'
  const message = `The ${kind} handler '${id}' is waiting for ${what}, which allows ${limit} at a time.`
  const waiting = corrections(
    body,
    tasks.map(({ handler }) => handler),
    (_, shown, isOutdated) => (!shown || isOutdated ? { reason: WAITING, message } : undefined),
  )
  // Two handlers may share a condition. Restoring the failure of one would undo the other's report that it waits.
  const isOfDue = (type: string): boolean => tasks.some(({ handler }) => conditionTypeOf(handler) === type)
  return [...waiting, ...conditions.filter(({ type }) => !isOfDue(type))]
}

/**
 * Returns the conditions for a write to a kind without the status subresource, where the write itself raises the
 * generation. Every handler's condition that is current moves on to the new generation, or the write would outdate it.
 */
export function conditionsAtNextGeneration(
  { handlers, body }: Pick<HandledObject, 'handlers' | 'body'>,
  seen: number | undefined,
  updatesAt: (generation: number | undefined) => readonly ConditionUpdate[],
): readonly ConditionUpdate[] {
  if (seen === undefined || seen !== body.metadata.generation) return updatesAt(seen)
  const current = handlers
    .flatMap((handler) => conditionTypeOf(handler) ?? [])
    .flatMap((type) => shownFor(body, type) ?? [])
    .filter(({ observedGeneration }) => observedGeneration === seen)
  return [...current.map((condition) => ({ ...condition, observedGeneration: seen + 1 })), ...updatesAt(seen + 1)]
}

/**
 * Adapts the conditions of a `set-conditions` action to a kind without the status subresource. A new generation alone is
 * no reason to write there: each write raises it, so two operators would keep outdating each other's conditions.
 */
export function correctionsWithoutSubresource(
  object: Pick<HandledObject, 'handlers' | 'body'>,
  conditions: readonly ConditionUpdate[],
): readonly ConditionUpdate[] {
  if (conditions.every((update) => showsAlready(object.body, update))) return NONE
  return conditionsAtNextGeneration(object, generationOf(object.body), (observedGeneration) =>
    conditions.map((update) => ({ ...update, observedGeneration })),
  )
}
