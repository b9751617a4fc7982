// Writes a level-triggered handler's status and condition. Doing it again after a conflict or a lost reply is harmless.

import { ApiError, messageOf } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import {
  type ConditionUpdate,
  findCondition,
  isJsonObject,
  type JsonObject,
  ownershipAt,
  ownershipOf,
  toJson,
} from '@keelson/patch'
import { type Handler, isLevel, type LevelHandler } from '@keelson/registry'
import { isA } from '../calls/attempt.ts'
import { isRefusal, reject, warnOfLosses } from '../pass/result.ts'
import { guardedWrite, hasStatusSubresource } from '../pass/write.ts'
import { type Body, fieldManagerOf, type Place, type Services } from '../runtime.ts'
import type { Unsaved } from '../slot.ts'
import { conditionsAfter, removalsIn, statusToApply } from './status-change.ts'

const MAX_MESSAGE_LENGTH = 2000

const statusOf = ({ status }: Body): JsonObject => (isJsonObject(status) ? status : {})

/** Gives the body as it then is, or undefined after a conflict. */
export async function publish(
  services: Services,
  place: Place,
  unsaved: Unsaved,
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
  const hasSubresource = await hasStatusSubresource(place)
  const target = {
    part: hasSubresource ? 'status' : 'object',
    fieldManager: fieldManagerOf(`${services.name}/${handler.id}`),
  } as const
  const now = new Date(services.clock.now())
  let body: Body | undefined = start

  async function write(before: Body, status: JsonObject | undefined, isApply: boolean): Promise<Body | undefined> {
    const after = status && (await guardedWrite(services, place, before, { status }, { ...target, isApply }))
    if (after) writes.push({ writer: handler, before, after })
    return status ? after : before
  }

  /** Without the subresource, the write itself raises the generation that it reports. */
  function changeFor(
    current: Body,
    change: (updates: ConditionUpdate[]) => JsonObject | undefined,
  ): JsonObject | undefined {
    const generation = generationSeen(unsaved)
    const needed = change(updatesOf(unsaved, handler as LevelHandler, current, generation))
    const isRaised = needed && !hasSubresource && generation !== undefined && generation === current.metadata.generation
    return isRaised ? change(updatesOf(unsaved, handler as LevelHandler, current, generation + 1)) : needed
  }

  const status = unsaved.declared?.status
  if (status) {
    try {
      body = await write(body, removalsIn(status, statusOf(body)), false)
      if (!body) return undefined
      const [live, ownership] = [
        statusOf(body),
        ownershipAt(ownershipOf(body, target.fieldManager, hasSubresource ? 'status' : undefined), 'f:status'),
      ]
      return await write(
        body,
        changeFor(body, (updates) => statusToApply(live, ownership, status, updates, now)),
        true,
      )
    } catch (error) {
      if (!body || !isRefusal(error)) throw error
      reject(unsaved, body, `The server rejects its status. ${messageOf(error)}`)
    }
  }

  // A merge patch of the condition leaves the status that the handler declared before.
  const current = body
  try {
    const patch = changeFor(current, (updates) => conditionPatch(current, updates, now))
    const after = await write(current, patch, false)
    if (patch && after && !statusOf(after).conditions)
      warnOfLosses(services, place, unsaved, [['status', 'conditions']])
    return after
  } catch (error) {
    if (!isRefusal(error)) throw error
    reject(unsaved, current, `The server rejects its condition. ${messageOf(error)}`)
    return current
  }
}

/** While the spec does not parse no handler runs, so their conditions say why. */
export async function publishInvalid(
  services: Services,
  place: Place,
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
  const status = conditionPatch(body, updates, new Date(services.clock.now()))
  // Without the subresource each write would raise the generation, and so call for another.
  if (status && (await hasStatusSubresource(place)))
    await guardedWrite(services, place, body, { status }, { part: 'status' })
}

function conditionPatch(body: Body, updates: readonly ConditionUpdate[], now: Date): JsonObject | undefined {
  const conditions = conditionsAfter(statusOf(body), updates, now)
  return updates.length === 0 || isEqual(conditions, statusOf(body).conditions)
    ? undefined
    : { conditions: toJson(conditions) }
}

/** That of the body that the handler was given, followed through the call's own writes. */
function generationSeen({ task, writes }: Unsaved): number | undefined {
  return writes.reduce(
    (seen, { before, after }) => (before.metadata.generation === seen ? after.metadata.generation : seen),
    task.body.metadata.generation,
  )
}

function updatesOf(
  unsaved: Unsaved,
  { condition }: LevelHandler,
  body: Body,
  observedGeneration: number | undefined,
): ConditionUpdate[] {
  const { declared, outcome, thrown, task } = unsaved
  const listIn = (side: Body): ReturnType<typeof conditionsAfter> => conditionsAfter(statusOf(side), [], new Date(0))
  const returned = (declared?.conditions ?? []).flatMap((update) => {
    // One that the handler merely passed through is its writer's, who may have changed it since.
    const isPassed = isEqual(update, findCondition(listIn(task.body), update.type))
    return isPassed ? (findCondition(listIn(body), update.type) ?? []) : { observedGeneration, ...update }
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
