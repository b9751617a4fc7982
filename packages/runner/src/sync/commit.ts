// Stores a plan's state and finalizer. The outcomes that the state records are reported only after that.

import { hasFinalizer } from '@keelson/patch'
import { loggerFor } from '../report/channels.ts'
import { reportOutcome, reportSkippedCleanup } from '../report/outcomes.ts'
import { removeLeftovers } from '../write/leftovers.ts'
import { saveState } from '../write/state.ts'
import type { Decision } from './decide.ts'
import type { Sync } from './flush.ts'

/** Returns true if the object has changed, by our write or another's, so that the sync must decide again. */
export async function commit(
  { context, object, instance, onConflict }: Sync,
  decision: Decision,
  referee?: { noteWritten(): void },
): Promise<boolean> {
  const { input, plan, ended, source, wasRolledBack } = decision
  const { body } = input
  const { finalizer } = plan
  const store = instance.state
  store.adopt(plan)
  const state = decision.isChanged || wasRolledBack || source !== undefined ? plan.state : undefined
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
  if (wasRolledBack)
    loggerFor(context, object).warn('Another writer removed or rolled back our state, so it was put back.')
  if (source && saved !== 'unchanged') loggerFor(context, object).info(`Took over the state from ${source}.`)
  if (plan.cleanupSkipped) reportSkippedCleanup(context, object, body, plan.cleanupSkipped)
  if (saved !== 'unchanged') return true

  const mayHaveLeftovers = context.migrate ?? object.kind.formerStorages.some((old) => old.read(body) !== undefined)
  const removed = plan.isHandled && mayHaveLeftovers ? await removeLeftovers(context, object, store, body) : 'unchanged'
  if (removed === 'conflict') onConflict()
  return removed !== 'unchanged'
}
