// Brings the work of a term to a stop, when this replica gives up a shard or shuts down.

import type { StopError } from '@keelson/contracts'
import type { Term } from '@keelson/peering'
import { type Body, labelOf, type ServedKind } from '../model/served-kind.ts'
import type { SyncContext, TrackedObject } from '../model/tracked-object.ts'
import { syncObject } from '../sync/sync.ts'

export interface Shutdown {
  /** Resolves once all work that obeys its signal has ended, and has had its chance to be stored. */
  readonly drained: Promise<unknown>
  /** Resolves once the calls that ignore their signals have ended too. */
  readonly ended: Promise<unknown>
}

/** What the controller of syncs and the controller of event handlers both do for a term. */
export interface TermWorker {
  /** Takes up these objects as if the operator had just started. */
  admit(kind: ServedKind, bodies: readonly Body[]): void
  end(term: Term): Shutdown
  /** Describes the calls that are still running and the finished ones that are not stored, for one term or for all. */
  unfinished(term?: Term): string[]
  /** Stops waiting for the calls that are still running, so that their timeouts do not keep the process alive. */
  abandon(): void
}

export function together(shutdowns: readonly Shutdown[]): Shutdown {
  return {
    drained: Promise.all(shutdowns.map(({ drained }) => drained)),
    ended: Promise.all(shutdowns.map(({ ended }) => ended)),
  }
}

/** Stops an object's daemons, lets its `running` sync end, and tries once more to store finished work. */
export async function drain(
  context: SyncContext,
  object: TrackedObject,
  running: Promise<void> | undefined,
): Promise<void> {
  const daemons = object.daemons.all
  for (const daemon of daemons) daemon.stop((context.stopping.reason as StopError).reason)
  await running
  if (object.instance?.calls.unstored.length && !context.fence.closed.aborted) await syncObject(context, object)
  context.limiter.withdraw(object)
  await Promise.all(daemons.map(({ over }) => over))
}

export function unfinishedIn(object: TrackedObject): string[] {
  const { active, pending } = object.instance?.calls ?? {}
  const running = [...object.activeCalls.map(({ task }) => task), ...object.daemons.all].map(
    ({ handler }) => `'${handler.id}' is still running on ${labelOf(object)}`,
  )
  return pending && !active
    ? [...running, `the outcome of '${pending.handler.id}' on ${labelOf(object)} is not stored`]
    : running
}
