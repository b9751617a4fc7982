// Stores a plan's state and finalizer. The outcomes that the state records are reported only after that.

import { debtsOf } from '@keelson/causation'
import { hasFinalizer } from '@keelson/patch'
import type { Reporting } from '../model/context.ts'
import type { ObjectKey } from '../model/served-kind.ts'
import { loggerFor, warnAbout } from '../report/channels.ts'
import { reportOutcome } from '../report/outcomes.ts'
import { leftBehind, reportRelease, reportSkippedCleanup } from '../report/skipped-cleanup.ts'
import { removeLeftovers } from '../write/leftovers.ts'
import { saveState } from '../write/state.ts'
import type { Decision } from './decide.ts'
import type { Sync } from './flush.ts'
import { cleanUpWithoutState, reportLostState } from './lost-state.ts'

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
  const removed = plan.isHandled && mayHaveLeftovers ? await removeLeftovers(context, object, store, body) : 'unchanged'
  if (removed === 'conflict') onConflict()
  return removed !== 'unchanged'
}

/** Says where a state that has just been stored came from, unless it simply follows the last one. */
function reportOrigin(
  context: Reporting,
  key: ObjectKey,
  { input, source, signed, backup, wasRolledBack }: Decision,
): void {
  if (wasRolledBack && key.kind.signer?.acceptsUnsigned === false)
    warnAbout(
      context,
      key,
      input.body,
      'StateRestored',
      'Another writer removed, rolled back or forged our state, so it was put back.',
    )
  else if (wasRolledBack)
    loggerFor(context, key).warn('Another writer removed or rolled back our state, so it was put back.')
  if (signed === 'invalid')
    warnAbout(
      context,
      key,
      input.body,
      'SignatureInvalid',
      'The state had a signature that is not valid. It was signed again, because signing.acceptUnsigned is set.',
    )
  if (source) loggerFor(context, key).info(`Took over the state from ${source}.`)
  const sets = source && backup ? debtsOf({ ...input, state: backup }).sets : []
  if (backup && sets.length > 0) {
    const message = `The object was restored with a new uid. It takes over only those of its old children that it declares and adopts.`
    reportSkippedCleanup(context, key, input.body, 'restored', message + leftBehind(context, backup.object.uid, sets))
  }
}
