import {
  conditionKeysOf,
  conditionPatch,
  conditionsIn,
  correctionsWithoutSubresource,
  mayBeRewrite,
} from '@keelson/causation'
import { fieldManagerOf, messageOf } from '@keelson/contracts'
import type { ConditionUpdate } from '@keelson/patch'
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
  const { handlers, warnings, conditions: facts } = key.kind
  const referee = refereeOfFields(context, key, instance, 'conditions', {
    body,
    fieldManager: fieldManagerOf(context.name),
  })
  const allowed: ConditionUpdate[] = []
  for (const update of conditions)
    if (!mayBeRewrite(body, update) || (await referee.allows({ keys: conditionKeysOf(update), isAddition: false })))
      allowed.push(update)
  instance.fights.schedule('conditions', instance.fights.find('conditions')?.open?.until)

  const hasSubresource = await hasStatusSubresource(key)
  const updates = hasSubresource ? allowed : correctionsWithoutSubresource({ handlers, body }, allowed)
  const status = conditionPatch(body, updates, {
    now: new Date(context.clock.now()),
    dropped: facts.dropped,
    trustsShown: true,
  })
  if (!status) return body
  try {
    const after = await guardedWrite(context, key, body, { status }, { part: hasSubresource ? 'status' : 'object' })
    // If the schema drops the conditions altogether, nobody has undone them.
    if (after !== 'conflict' && conditionsIn(after)) referee.noteWritten()
    return after
  } catch (error) {
    // These conditions only explain a delay, so a refusal must not add to it.
    if (!isRefusal(error)) throw error
    if (warnings.isNew('refused condition'))
      loggerFor(context, key).warn(`The server rejects a condition. ${messageOf(error)}`)
    return body
  }
}
