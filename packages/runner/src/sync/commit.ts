// Stores a plan's state and finalizer. The outcomes that the state records are reported only after that.

import { hasFinalizer } from '@keelson/patch'
import { warnAbout } from '../report/channels.ts'
import { reportOutcome } from '../report/outcomes.ts'
import { reportRelease } from '../report/skipped-cleanup.ts'
import { settleLeftovers } from '../write/leftovers.ts'
import { saveState } from '../write/state.ts'
import type { Decision } from './decide.ts'
import type { Sync } from './flush.ts'
import { cleanUpWithoutState, reportLostState } from './lost-state.ts'
import { reportOrigin } from './origin.ts'

/** Returns true if the object has changed, by our write or another's, so that the sync must decide again. */
export async function commit(
  { context, object, instance, onConflict }: Sync,
  decision: Decision,
  referee?: { noteWritten(): void },
): Promise<boolean> {
  const { input, plan, ended, source, signed, wasRolledBack } = decision
  const { body } = input
  const { finalizer } = plan
  const store = instance.state
  store.adopt(plan)
  if (decision.repeatsKopf && object.kind.warnings.isNew('signs of Kopf'))
    warnAbout(
      context,
      object,
      body,
      'SignsOfKopf',
      'Kopf has handled this object, and perhaps others of its kind. They are created as new. If this operator replaces that one, stop it, and set migrate: fromKopf().',
    )
  const state = decision.isChanged || wasRolledBack || source !== undefined || signed ? plan.state : undefined
  if (store.wasLost && finalizer === 'remove') await cleanUpWithoutState(context, object, body)
  const saved =
    state || finalizer !== 'keep' ? await saveState(context, object, store, body, { state, finalizer }) : 'unchanged'
  if (saved === 'conflict') return (onConflict(), true)

  for (const call of ended) reportOutcome(context, object, call, decision.afterOutcomes)
  instance.calls.markStored(ended)
  if (context.meter) store.noteStored(plan)
  const former = context.migrate?.finalizer
  if (finalizer !== 'keep')
    store.noteFinalizer(finalizer, former !== undefined && hasFinalizer(body.metadata.finalizers, former))
  referee?.noteWritten()
  if (saved !== 'unchanged') {
    reportOrigin(context, object, decision)
    reportRelease(context, object, decision)
    if (store.wasLost && finalizer === 'remove') reportLostState(context, object, body)
    return true
  }

  const mayHaveLeftovers = context.migrate ?? object.kind.formerStorages.some((old) => old.read(body) !== undefined)
  const removed =
    plan.isHandled && mayHaveLeftovers ? await settleLeftovers(context, object, store, body, plan.state) : 'unchanged'
  if (removed === 'conflict') onConflict()
  return removed !== 'unchanged'
}
