// Brings the work on one object to a stop, at the end of a term.

import type { StopError } from '@keelson/contracts'
import { labelOf, type SyncContext } from '../model/context.ts'
import type { Memory, TrackedObject } from '../model/tracked-object.ts'
import { syncObject } from '../sync/sync.ts'

export function callsIn({ memory, departed }: TrackedObject): NonNullable<Memory['call']>[] {
  return [memory?.call, ...departed.map((gone) => gone.memory.call)].filter((call) => call !== undefined)
}

/** Stops the daemons, lets the running pass end, and tries once more to store finished work. */
export async function drainSlot(
  runtime: SyncContext,
  slot: TrackedObject,
  pass: Promise<void> | undefined,
): Promise<void> {
  const { daemons } = slot
  for (const daemon of daemons) daemon.stop((runtime.stopping.reason as StopError).reason)
  await pass
  const { unsaved, endedDaemons = [] } = slot.memory ?? {}
  if ((unsaved ?? endedDaemons.length > 0) && !runtime.fence.closed.aborted) await syncObject(runtime, slot)
  runtime.limiter.withdraw(slot)
  await Promise.all(daemons.map(({ over }) => over))
}

export function unfinishedIn(slot: TrackedObject): string[] {
  const { call, unsaved } = slot.memory ?? {}
  const running = [...callsIn(slot).map(({ task }) => task), ...slot.daemons].map(
    ({ handler }) => `'${handler.id}' is still running on ${labelOf(slot)}`,
  )
  return unsaved && !call
    ? [...running, `the outcome of '${unsaved.handler.id}' on ${labelOf(slot)} is not stored`]
    : running
}
