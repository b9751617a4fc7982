import {
  conditionKeysOf,
  conditionPatch,
  conditionsIn,
  correctionsWithoutSubresource,
  isOfSummary,
  isProgressCondition,
  mayBeRewrite,
  observedBy,
} from '@keelson/causation'
import { fieldManagerOf, messageOf } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import type { ConditionUpdate, JsonObject } from '@keelson/patch'
import type { Writing } from '../model/context.ts'
import type { ObjectInstance } from '../model/object-instance.ts'
import type { Body, ObjectKey } from '../model/served-kind.ts'
import { loggerFor } from '../report/channels.ts'
import { guardedWrite, hasStatusSubresource, isRefusal } from './guarded-write.ts'
import { refereeOfFields } from './referee.ts'

/** Writes conditions that the planner has asked for outside a call, such as that an object waits for a concurrency key. */
export async function writeConditions(
  context: Writing,
  key: ObjectKey,
  instance: ObjectInstance,
  body: Body,
  conditions: readonly ConditionUpdate[],
): Promise<Body | 'conflict'> {
  const { handlers, warnings } = key.kind
  const referee = refereeOfFields(context, key, instance, 'conditions', {
    body,
    fieldManager: fieldManagerOf(context.name),
  })
  const isDerived = (update: ConditionUpdate): boolean =>
    isOfSummary(key.kind.conditions.keepsReady, update) || isProgressCondition(handlers, update.type)
  const isRepair = (update: ConditionUpdate): boolean =>
    mayBeRewrite(body, update) && (!isDerived(update) || instance.fights.wasWritten(update))
  const allowed: ConditionUpdate[] = []
  for (const update of conditions)
    if (!isRepair(update) || (await referee.allows({ keys: conditionKeysOf(update), isAddition: false })))
      allowed.push(update)
  instance.fights.schedule('conditions', instance.fights.find('conditions')?.open?.until)

  const hasSubresource = await hasStatusSubresource(key)
  const updates = hasSubresource ? allowed : correctionsWithoutSubresource({ handlers, body }, allowed)
  const status = statusPatchFor(context, key, body, updates)
  if (!status) return body
  try {
    const after = await guardedWrite(context, key, body, { status }, { part: hasSubresource ? 'status' : 'object' })
    // If the schema drops the conditions altogether, nobody has undone them.
    if (after !== 'conflict' && conditionsIn(after)) referee.noteWritten()
    if (after !== 'conflict') instance.fights.noteWritten(conditions.filter(isDerived))
    return after
  } catch (error) {
    // These conditions only explain a delay, so a refusal must not add to it.
    if (!isRefusal(error)) throw error
    if (warnings.isNew('refused condition'))
      loggerFor(context, key).warn(`The server rejects a condition. ${messageOf(error)}`)
    return body
  }
}

/** Returns the merge patch of the status that sets these conditions, or undefined if the object shows them. */
export function statusPatchFor(
  { clock }: Pick<Writing, 'clock'>,
  { kind }: ObjectKey,
  body: Body,
  updates: readonly ConditionUpdate[],
): JsonObject | undefined {
  const { dropped, keepsReady } = kind.conditions
  const patch = conditionPatch(body, updates, { now: new Date(clock.now()), dropped, trustsShown: true })
  return withObserved(body, patch, keepsReady ? observedBy(updates) : undefined)
}

/** Adds a summary's `observedGeneration` to a merge patch of the status, unless the object shows it. */
export function withObserved(
  body: Body,
  patch: JsonObject | undefined,
  observed: JsonObject | undefined,
): JsonObject | undefined {
  return observed && observed.observedGeneration !== valueAt(body.status, 'observedGeneration')
    ? { ...patch, ...observed }
    : patch
}
