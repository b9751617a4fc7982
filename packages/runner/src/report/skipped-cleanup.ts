// Reports that an object has gone, or has been released, without all of its cleanup.

import { parentLabelOf } from '@keelson/apply/internal'
import { debtsOf, type Decided, describePlaces, overridesOf, type Plan } from '@keelson/causation'
import type { Reporting } from '../model/context.ts'
import type { Body, ObjectKey } from '../model/served-kind.ts'
import { warnAbout } from './channels.ts'

/** The values of the metric's label `reason`. */
export type SkipReason =
  | NonNullable<Plan['cleanupSkipped']>
  | 'finalizer-removed'
  | 'failed'
  | 'state-lost'
  | 'restored'

export function reportSkippedCleanup(
  context: Reporting,
  key: ObjectKey,
  body: Body,
  reason: SkipReason,
  message: string,
): void {
  context.meter?.cleanupSkipped(key.kind.queues.syncs.controller, reason)
  warnAbout(context, key, body, 'CleanupSkipped', message)
}

/** Reports the removal of our finalizer, if it leaves something undone. */
export function reportRelease(context: Reporting, key: ObjectKey, { input, plan }: Decided): void {
  const isOverride =
    input.body.metadata.deletionTimestamp !== undefined && overridesOf(input.body, context.name).skipsCleanup
  const sets = isOverride && plan.finalizer === 'remove' ? debtsOf(input).sets : []
  const reason = plan.cleanupSkipped ?? (sets.length > 0 ? 'override' : undefined)
  if (!reason) return
  const cause =
    reason === 'override'
      ? `it has the annotation ${context.name}/skip-cleanup`
      : 'it does not match the delete handler'
  const message = `Released the object without a cleanup, as ${cause}.${leftBehind(context, input.body.metadata.uid, sets)}`
  reportSkippedCleanup(context, key, input.body, reason, message)
}

/** Returns a sentence, with a space before it, that tells where to find the children of these sets. */
export function leftBehind({ name }: Pick<Reporting, 'name'>, uid: string, sets: Plan['prune']): string {
  if (sets.length === 0) return ''
  return ` Children with the label ${parentLabelOf(name)}=${uid} may be left behind: ${describePlaces(sets)}.`
}
