// Writes the status and the conditions of level-triggered handlers. Repeating a write after a conflict or a lost reply
// is harmless.

import {
  conditionPatch,
  conditionsAfterCall,
  conditionsAtNextGeneration,
  conditionsIn,
  correctionsWithoutSubresource,
  droppedConditionTypes,
  generationSeen,
  removalsIn,
  statusToApply,
} from '@keelson/causation'
import { fieldManagerOf, messageOf } from '@keelson/contracts'
import type { ConditionUpdate, Json, JsonObject } from '@keelson/patch'
import { emptiedBy, type Ownership, ownershipAt, ownershipOf } from '@keelson/patch/internal'
import type { Writing } from '../model/context.ts'
import type { PendingResult } from '../model/pending-result.ts'
import type { Body, ObjectKey } from '../model/served-kind.ts'
import { loggerFor } from '../report/channels.ts'
import { reportDroppedFields } from '../report/outcomes.ts'
import { redacted } from '../report/redaction.ts'
import { guardedWrite, hasStatusSubresource, isRefusal } from './guarded-write.ts'

/** Writes what a level-triggered handler has returned, or else its failure. Returns the body as it then is. */
export async function writeStatus(
  context: Writing,
  key: ObjectKey,
  result: PendingResult,
  start: Body,
): Promise<Body | 'conflict'> {
  const { handler, task, outcome, declared } = result
  if (outcome.type === 'interrupted' || outcome.type === 'requeue' || start.metadata.deletionTimestamp) return start
  const subresource = (await hasStatusSubresource(key)) ? 'status' : undefined
  // A renamed handler keeps its old field manager, which owns what it declared before.
  const managers = [handler.id, ...handler.formerly].map((id) => fieldManagerOf(`${context.name}/${id}`))
  const fieldManager = managers.find((name) => ownershipOf(start, name, subresource).ours) ?? (managers[0] as string)
  const now = new Date(context.clock.now())
  let body = start

  /** Returns false after a conflict. */
  async function write(status: JsonObject | undefined, isApply = false): Promise<boolean> {
    if (!status) return true
    const after = await guardedWrite(context, key, body, { status }, { part: subresource, fieldManager, isApply })
    if (after === 'conflict') return false
    result.noteWrite(body, after)
    body = after
    return true
  }

  /** Calls `change` with the call's conditions, at the generation that the object will have after the write. */
  function withConditions(
    change: (updates: readonly ConditionUpdate[]) => JsonObject | undefined,
  ): JsonObject | undefined {
    const seen = generationSeen(task, result.writes)
    const updatesAt = (generation: number | undefined): ConditionUpdate[] =>
      conditionsAfterCall(result, body, generation)
    const needed = change(updatesAt(seen))
    if (!needed || subresource) return needed
    return change(conditionsAtNextGeneration({ handlers: key.kind.handlers, body }, seen, updatesAt))
  }

  function rejectIfRefused(error: unknown, what: string): void {
    if (!isRefusal(error)) throw error
    result.reject(redacted(context, `The server rejects its ${what}. ${messageOf(error)}`, body))
  }

  if (declared?.status) {
    const { status } = declared
    const dropped = droppedConditionTypes(task, declared)
    const ownership = (): Ownership => ownershipAt(ownershipOf(body, fieldManager, subresource), 'f:status')
    const toApply = (): JsonObject | undefined =>
      withConditions((updates) => statusToApply(body, ownership(), { status, updates, dropped }, now))
    try {
      if (!(await write(removalsIn(status, body.status as Json | undefined)))) return 'conflict'
      const wanted = toApply()
      if (!wanted) return body
      return (await write(emptiedBy(wanted, ownership()))) && (await write(toApply(), true)) ? body : 'conflict'
    } catch (error) {
      rejectIfRefused(error, 'status')
    }
  }
  // The condition alone goes as a merge patch, because an apply would remove the status that the handler declared before.
  try {
    const patch = withConditions((updates) => conditionPatch(body, updates, now))
    if (!(await write(patch))) return 'conflict'
    if (patch && !conditionsIn(body)) reportDroppedFields(context, key, handler, [['status', 'conditions']])
  } catch (error) {
    rejectIfRefused(error, 'condition')
  }
  return body
}

/** Writes conditions that the planner has asked for outside a call, such as that an object waits for a concurrency key. */
export async function writeConditions(
  context: Pick<Writing, 'clock' | 'logger' | 'endpointsOf' | 'cache'>,
  key: ObjectKey,
  body: Body,
  conditions: readonly ConditionUpdate[],
): Promise<Body | 'conflict'> {
  const hasSubresource = await hasStatusSubresource(key)
  const updates = hasSubresource
    ? conditions
    : correctionsWithoutSubresource({ handlers: key.kind.handlers, body }, conditions)
  const status = conditionPatch(body, updates, new Date(context.clock.now()))
  if (!status) return body
  try {
    return await guardedWrite(context, key, body, { status }, { part: hasSubresource ? 'status' : 'object' })
  } catch (error) {
    // These conditions only explain a delay, so a refusal must not add to it.
    if (!isRefusal(error)) throw error
    if (key.kind.warnings.isNew('refused condition'))
      loggerFor(context, key).warn(`The server rejects a condition. ${messageOf(error)}`)
    return body
  }
}
