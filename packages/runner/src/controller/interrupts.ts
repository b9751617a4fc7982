// Tells the calls on an object that it is being deleted, or has gone. The pass may be in a long call, so this cannot wait for a plan.

import { overridesOf } from '@keelson/causation'
import { StopError, type StopReason } from '@keelson/contracts'
import type { Body, SyncContext } from '../model/context.ts'
import type { Tombstone, Memory, TrackedObject } from '../model/tracked-object.ts'
import { freshMemory } from '../sync/sync.ts'
import { isDeleted } from './label-selector.ts'

function memoryOf({ memory }: TrackedObject, { metadata }: Body): Memory | undefined {
  return memory?.uid === metadata.uid ? memory : undefined
}

function interrupt(slot: TrackedObject, { metadata }: Body, memory: Memory | undefined, reason: StopReason): void {
  memory?.call?.abort(new StopError(reason))
  for (const daemon of slot.daemons) if (daemon.uid === metadata.uid) daemon.stop(reason)
}

export function noteDeletion({ name }: SyncContext, slot: TrackedObject, body: Body): void {
  const memory = memoryOf(slot, body)
  if (body.metadata.finalizers?.includes('orphan')) slot.orphaning = body.metadata.uid
  const isCleanup = memory?.call?.task.body.metadata.deletionTimestamp !== undefined
  interrupt(slot, body, isCleanup && !overridesOf(body, name).skipsCleanup ? undefined : memory, 'deleted')
}

/** `wake` is called once it is known whether the object was deleted, or has only left the watch's selector. */
export function noteDeparture(runtime: SyncContext, slot: TrackedObject, body: Body, wake: () => void): void {
  const { kind } = slot
  const hasOptional = kind.handlers.some((handler) => handler.kind === 'delete' && !handler.needsFinalizer)
  const memory = memoryOf(slot, body) ?? (hasOptional ? freshMemory(runtime, slot, body.metadata.uid) : undefined)
  // It takes its key at once, so that a successor is not created before the cleanup.
  const departure: Tombstone | undefined = hasOptional && memory ? { body, memory } : undefined
  if (departure) slot.departed = [...slot.departed, departure]
  const conclude = (wasDeleted: boolean): void => {
    const handler = memory?.call?.task.handler
    // An optional cleanup expects the object to go from under it.
    const isSpared = handler?.kind === 'delete' && !handler.needsFinalizer
    interrupt(slot, body, isSpared ? undefined : memory, wasDeleted ? 'deleted' : 'mismatch')
    if (departure) departure.wasDeleted = wasDeleted
    wake()
  }
  const matters = hasOptional || memory?.call !== undefined || slot.daemons.length > 0
  if (kind.isSelected && matters) void isDeleted(runtime, kind, body).then(conclude)
  else conclude(true)
}
