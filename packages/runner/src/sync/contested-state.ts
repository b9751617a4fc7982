// Backs off when another writer keeps removing the operator's stored state or its finalizer.

import {
  CONTESTED,
  contestedConditions,
  correctionsWith,
  describeFight,
  finalizerOf,
  heldUpSummary,
} from '@keelson/causation'
import { fieldManagerOf } from '@keelson/contracts'
import { hasFinalizer, isJsonObject, type Json } from '@keelson/patch'
import { writeConditions } from '../write/conditions.ts'
import { refereeOfFields } from '../write/referee.ts'
import type { Decision } from './decide.ts'
import type { Sync } from './flush.ts'

/** Returns undefined unless the decision puts back something that another writer has undone. */
export function refereeOfState(
  { context, object, instance }: Sync,
  { input, plan, wasRolledBack, ended }: Decision,
): StateReferee | undefined {
  const { body } = input
  // A result that waits to be stored, and a deletion, are never held up.
  if (ended.length > 0 || body.metadata.deletionTimestamp) return undefined
  const finalizer = finalizerOf(context.name)
  const hasLostFinalizer =
    plan.finalizer === 'add' && instance.state.hadFinalizer && !hasFinalizer(body.metadata.finalizers, finalizer)
  if (!wasRolledBack && !hasLostFinalizer) return undefined
  const fields = [
    ...(wasRolledBack ? [keysOfFirstField(object.kind.storage.patchFor('', body))] : []),
    ...(hasLostFinalizer ? [['f:metadata', 'f:finalizers', `v:"${finalizer}"`]] : []),
  ]
  const referee = refereeOfFields(context, object, instance, 'state', {
    body,
    fieldManager: fieldManagerOf(context.name),
  })
  return {
    noteWritten: () => referee.noteWritten(),
    async waitUntil(): Promise<number | undefined> {
      let isAllowed = false
      for (const keys of fields) if (await referee.allows({ keys, isAddition: false })) isAllowed = true
      const fight = isAllowed ? undefined : instance.fights.find('state')?.open
      if (fight)
        await writeConditions(
          context,
          object,
          instance,
          body,
          correctionsWith(
            input,
            contestedConditions(input, fight),
            input.keepsReady ? heldUpSummary(input, CONTESTED, describeFight(fight)) : [],
          ),
        )
      return fight?.until
    },
  }
}

interface StateReferee {
  /** Resolves to the time of the next repair, if the decision must not be stored now. */
  waitUntil(): Promise<number | undefined>
  noteWritten(): void
}

function keysOfFirstField(patch: Json | undefined): string[] {
  const [first] = isJsonObject(patch) ? Object.entries(patch) : []
  return first ? [`f:${first[0]}`, ...keysOfFirstField(first[1])] : []
}
