// Tells an object's calls that it is being deleted or has gone. This cannot wait for the next sync, because the present
// sync may be in a long call.

import { isAbortedByDeletion, outlivesObject, overridesOf } from '@keelson/causation'
import { StopError } from '@keelson/contracts'
import type { ActiveCall } from '../model/call-tracker.ts'
import type { LeaderContext } from '../model/context.ts'
import type { Body } from '../model/served-kind.ts'
import type { TrackedObject } from '../model/tracked-object.ts'
import { isDeleted } from '../write/live-reads.ts'

function activeCallOf({ instance }: TrackedObject, { metadata }: Body): ActiveCall | undefined {
  return instance?.uid === metadata.uid ? instance.calls.active : undefined
}

export function onDeleting({ name }: Pick<LeaderContext, 'name'>, object: TrackedObject, body: Body): void {
  const { uid, finalizers } = body.metadata
  if (finalizers?.includes('orphan')) object.noteOrphaning(uid)
  const call = activeCallOf(object, body)
  if (call && isAbortedByDeletion(call.task, body)) call.abort(new StopError('deleted'))
  // A person has asked for the object to go, so a call that ignores its signal is not waited for.
  if (overridesOf(body, name).skipsCleanup) call?.abandon()
  object.daemons.stop(uid, 'deleted')
}

/** `enqueue` is called once it is known whether the object was deleted, or has only left the watch's label selector. */
export function onDisappeared(
  context: Pick<LeaderContext, 'name' | 'run' | 'clock' | 'random' | 'logger' | 'stopping'>,
  object: TrackedObject,
  body: Body,
  enqueue: () => void,
): void {
  const { kind } = object
  const { uid } = body.metadata
  const isReleased = object.instance?.uid === uid && object.instance.state.isReleased
  const mayBeOwed =
    !isReleased &&
    kind.handlers.some(({ kind: type }) => type === 'delete' || type === 'generate') &&
    (kind.storage.read(body) !== undefined ||
      body.metadata.finalizers !== undefined ||
      object.instance?.state.hadFinalizer === true)
  const needsCleanup = mayBeOwed || kind.handlers.some(outlivesObject)
  const instance = needsCleanup || object.instance?.uid === uid ? object.instanceFor(uid, context) : undefined
  // The tombstone is added before the answer is known, so that a new object of this name waits for the cleanup.
  const resolveTombstone = needsCleanup && instance ? object.tombstones.add(body, instance) : undefined

  const conclude = (wasDeleted: boolean): void => {
    const reason = wasDeleted ? 'deleted' : 'mismatch'
    const call = instance?.calls.active
    if (call && !outlivesObject(call.task.handler)) call.abort(new StopError(reason))
    object.daemons.stop(uid, reason)
    resolveTombstone?.(wasDeleted)
    enqueue()
  }
  if (kind.isSelected && object.isBusy) void isDeleted(context, kind, body).then(conclude)
  else conclude(true)
}
