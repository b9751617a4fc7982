// Writes a level-triggered handler's status and condition. Doing it again after a conflict or a lost reply is harmless.

import { keepsContent } from '@keelson/causation'
import { ApiError, messageOf, fieldManagerOf } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { type ConditionUpdate, findCondition, isJsonObject, type JsonObject, toJson } from '@keelson/patch'
import { emptiedBy, type Ownership, ownershipAt, ownershipOf } from '@keelson/patch/internal'
import { type Handler, isLevel, type LevelHandler } from '@keelson/registry'
import { isA } from '../invoke/attempt.ts'
import { isPassedThrough } from '../invoke/declaration.ts'
import { type Body, type ObjectKey, handledObjectOf, type LeaderContext } from '../model/context.ts'
import type { PendingResult } from '../model/tracked-object.ts'
import { guardedWrite, hasStatusSubresource } from './guarded-write.ts'
import { isRefusal, reject, warnOfLosses } from './patch.ts'
import { conditionsAfter, removalsIn, statusToApply } from './status-change.ts'

const MAX_MESSAGE_LENGTH = 2000

const statusOf = ({ status }: Body): JsonObject => (isJsonObject(status) ? status : {})

/** Gives the body as it then is, or undefined after a conflict. */
export async function publish(
  context: LeaderContext,
  key: ObjectKey,
  unsaved: PendingResult,
  start: Body,
): Promise<Body | undefined> {
  const { handler, outcome, writes } = unsaved
  if (
    !isLevel(handler) ||
    outcome.type === 'interrupted' ||
    outcome.type === 'requeue' ||
    start.metadata.deletionTimestamp
  )
    return start
  const hasSubresource = await hasStatusSubresource(key)
  const subresource = hasSubresource ? 'status' : undefined
  // A renamed handler goes on as the manager that owns what it declared before.
  const managers = [handler.id, ...handler.formerly].map((id) => fieldManagerOf(`${context.name}/${id}`))
  const fieldManager = managers.find((name) => ownershipOf(start, name, subresource).ours) ?? (managers[0] as string)
  const target = { part: subresource ?? 'object', fieldManager } as const
  const ownershipIn = (current: Body): Ownership =>
    ownershipAt(ownershipOf(current, fieldManager, subresource), 'f:status')
  const now = new Date(context.clock.now())
  let body: Body | undefined = start

  async function write(before: Body, status: JsonObject | undefined, isApply: boolean): Promise<Body | undefined> {
    const after = status && (await guardedWrite(context, key, before, { status }, { ...target, isApply }))
    if (after) writes.push({ writer: handler, before, after })
    return status ? after : before
  }

  /** Without the subresource, the write itself raises the generation that it reports. */
  function changeFor(
    current: Body,
    change: (updates: ConditionUpdate[]) => JsonObject | undefined,
  ): JsonObject | undefined {
    const generation = generationSeen(context, key, unsaved)
    const needed = change(updatesOf(unsaved, handler as LevelHandler, current, generation))
    const isRaised = needed && !hasSubresource && generation !== undefined && generation === current.metadata.generation
    if (!isRaised) return needed
    const siblings = key.kind.handlers.filter(isLevel).flatMap((other) => {
      const condition =
        other !== handler && other.condition
          ? findCondition(conditionsAfter(statusOf(current), [], now), other.condition)
          : undefined
      return condition?.observedGeneration === generation ? { ...condition, observedGeneration: generation + 1 } : []
    })
    return change([...siblings, ...updatesOf(unsaved, handler as LevelHandler, current, generation + 1)])
  }

  const status = unsaved.declared?.status
  if (status) {
    try {
      body = await write(body, removalsIn(status, statusOf(body)), false)
      if (!body) return undefined
      const dropped = unsaved.declared?.dropped ?? []
      const changeIn = (current: Body): JsonObject | undefined =>
        changeFor(current, (updates) =>
          statusToApply(statusOf(current), ownershipIn(current), { status, updates, dropped }, now),
        )
      const wanted = changeIn(body)
      body = await write(body, wanted && emptiedBy(wanted, ownershipIn(body)), false)
      return body && (await write(body, changeIn(body), true))
    } catch (error) {
      if (!body || !isRefusal(error)) throw error
      reject(context, unsaved, body, `The server rejects its status. ${messageOf(error)}`)
    }
  }

  // A merge patch of the condition leaves the status that the handler declared before.
  const current = body
  try {
    const patch = changeFor(current, (updates) => conditionPatch(current, updates, now))
    const after = await write(current, patch, false)
    if (patch && after && !statusOf(after).conditions) warnOfLosses(context, key, unsaved, [['status', 'conditions']])
    return after
  } catch (error) {
    if (!isRefusal(error)) throw error
    reject(context, unsaved, current, `The server rejects its condition. ${messageOf(error)}`)
    return current
  }
}

/** While the spec does not parse no handler runs, so their conditions say why. */
export async function publishInvalid(
  context: LeaderContext,
  key: ObjectKey,
  handlers: readonly Handler[],
  body: Body,
  message: string,
): Promise<void> {
  const observedGeneration = body.metadata.generation
  const updates = handlers
    .filter(isLevel)
    .flatMap(({ condition: type }) =>
      type ? { type, status: false, reason: 'InvalidSpec', message, observedGeneration } : [],
    )
  const status = conditionPatch(body, updates, new Date(context.clock.now()))
  // Without the subresource each write would raise the generation, and so call for another.
  if (status && (await hasStatusSubresource(key)))
    await guardedWrite(context, key, body, { status }, { part: 'status' })
}

function conditionPatch(body: Body, updates: readonly ConditionUpdate[], now: Date): JsonObject | undefined {
  const conditions = conditionsAfter(statusOf(body), updates, now)
  return updates.length === 0 || isEqual(conditions, statusOf(body).conditions)
    ? undefined
    : { conditions: toJson(conditions) }
}

/** That of the body that the handler was given, followed through those of the call's writes that it need not see. */
function generationSeen(
  context: LeaderContext,
  { kind }: ObjectKey,
  { task, writes }: PendingResult,
): number | undefined {
  const { group, kind: name } = kind.resource
  // Most built-in kinds have conditions of their own shape.
  if (!group.includes('.') && name !== 'Service' && name !== 'PodDisruptionBudget') return undefined
  const scene = handledObjectOf(context, kind, task.body)
  const follows = (seen: number | undefined, write: PendingResult['writes'][number]): boolean =>
    write.before.metadata.generation === seen && keepsContent(scene, write)
  return writes.reduce(
    (seen, write) => (follows(seen, write) ? write.after.metadata.generation : seen),
    task.body.metadata.generation,
  )
}

function updatesOf(
  unsaved: PendingResult,
  { condition }: LevelHandler,
  body: Body,
  observedGeneration: number | undefined,
): ConditionUpdate[] {
  const { declared, outcome, thrown, task } = unsaved
  const returned = (declared?.conditions ?? []).flatMap((update) => {
    // Its writer may have changed it since.
    return isPassedThrough(update, task.body)
      ? (findCondition(conditionsAfter(statusOf(body), [], new Date(0)), update.type) ?? [])
      : { observedGeneration, ...update }
  })
  if (!condition) return returned
  const {
    ready = false,
    reason = 'NotReady',
    message,
  } = 'message' in outcome
    ? { reason: reasonOf(outcome.type, thrown), message: outcome.message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed() }
    : (declared?.readiness ?? {})
  return [
    ...returned.filter(({ type }) => type !== condition),
    { type: condition, status: ready, reason, message, observedGeneration },
  ]
}

function reasonOf(type: string, thrown: unknown): string {
  const own = isA(thrown, ApiError)
    ? thrown.status.reason
    : isA(thrown, Error)
      ? (thrown as { reason?: unknown }).reason
      : undefined
  if (typeof own === 'string' && /^[A-Z][A-Za-z\d]{0,127}$/.test(own)) return own
  return type === 'timeout'
    ? 'Timeout'
    : type === 'permanent'
      ? 'PermanentError'
      : type === 'temporary'
        ? 'TemporaryError'
        : 'Error'
}
