// What happens to the watches and the workers when this replica gains or gives up a shard.

import type { Term, Worker } from '@keelson/peering'
import type { Terms } from '../controller/terms.ts'
import type { Body, ServedKind, OperatorContext, LeaderContext } from '../model/context.ts'

/** A term's work on its way to a stop. */
export interface Shutdown {
  /** All that can be waited for has ended, and has had its chance to be stored. */
  readonly drained: Promise<unknown>
  /** So have the calls that ignore their signals. */
  readonly ended: Promise<unknown>
}

export function together(shutdowns: readonly Shutdown[]): Shutdown {
  return {
    drained: Promise.all(shutdowns.map(({ drained }) => drained)),
    ended: Promise.all(shutdowns.map(({ ended }) => ended)),
  }
}

/** The syncs, or the event handlers. */
export interface TermWorker {
  /** Takes up objects as it does at a start. */
  admit(kind: ServedKind, bodies: readonly Body[]): void
  end(leader: LeaderContext): Shutdown
  /** The calls that are still running, and the finished ones that are not stored; of one term, or of all. */
  unfinished(term?: Term): string[]
  /** Stops waiting for the calls that are still running, so that their deadlines keep no process alive. */
  abandon(): void
}

export interface Handover extends Worker {
  /** For the terms that are ending. */
  drained(): Promise<unknown>
}

export interface HandoverParts {
  readonly terms: Terms
  readonly workers: readonly TermWorker[]
  readonly kinds: () => ServedKind[]
  readonly relistChildren: () => void
  /** Called when a kind's objects have begun to be admitted. */
  readonly onGain: (kind: ServedKind, leaders: readonly LeaderContext[]) => void
}

export function createHandover(
  context: OperatorContext,
  { terms, workers, kinds, relistChildren, onGain }: HandoverParts,
): Handover {
  const draining = new Set<Promise<unknown>>()

  function admit(kind: ServedKind, leaders: readonly (LeaderContext | undefined)[], namespace?: string): void {
    const bodies = kind.objects
      .list({ namespace })
      .filter(({ metadata }) => leaders.includes(terms.leaderFor(kind, metadata)))
    for (const worker of workers) worker.admit(kind, bodies)
  }

  /** A watch can be late. Acting on it would repeat a handler whose success the last owner has stored. */
  function catchUp(kind: ServedKind, leaders: readonly LeaderContext[]): void {
    for (const [namespace, listed] of kind.objects.relist()) {
      const releases = leaders.map((leader) => terms.holdBack(leader, kind, namespace))
      void listed.then(() => {
        for (const release of releases) release()
        admit(kind, leaders, namespace)
      })
    }
  }

  /** Whoever has the objects next may change what their memos stand for. Index functions go on, and keep theirs. */
  function dropMemos(leader: LeaderContext): void {
    for (const kind of kinds().filter(({ indexes }) => indexes.length === 0))
      for (const { metadata } of kind.objects.list())
        if (terms.leaderFor(kind, metadata) === leader) kind.memos.delete(metadata.uid)
  }

  return {
    begin(gained): void {
      const leaders = gained.map((term) => terms.begin(context, term))
      relistChildren()
      for (const kind of kinds()) {
        if (kind.handlers.length + kind.eventHandlers.length > 0) catchUp(kind, leaders)
        else admit(kind, leaders)
        onGain(kind, leaders)
      }
    },
    async end(term): Promise<void> {
      const leaving = terms.leaders().find((leader) => leader.term === term)
      if (leaving) dropMemos(leaving)
      const leader = terms.end(term)
      const { drained, ended } = together(workers.map((worker) => worker.end(leader)))
      draining.add(drained)
      await ended
      draining.delete(drained)
      terms.forget(term)
      if (!context.keeps || context.stopping.aborted) return
      // That drops the shard's bodies.
      relistChildren()
      for (const kind of kinds()) if (kind.isSharded) kind.objects.relist()
    },
    unfinished: (term) => workers.flatMap((worker) => worker.unfinished(term)),
    drained: () => Promise.all(draining),
  }
}
