// Adjusts the watches and the controllers when this replica gains or gives up a shard.

import type { Worker } from '@keelson/peering'
import { type TermWorker, together } from '../controller/shutdown.ts'
import type { Terms } from '../controller/terms.ts'
import type { LeaderContext, OperatorContext } from '../model/context.ts'
import type { ServedKind } from '../model/served-kind.ts'

export interface Handover extends Worker {
  /** Resolves once the terms that are ending have drained. */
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

  /** Lists a kind again before acting on it. On a late watch we would repeat a handler whose success the last leader stored. */
  function catchUp(kind: ServedKind, leaders: readonly LeaderContext[]): void {
    for (const [namespace, listed] of kind.objects.relist()) {
      const releases = leaders.map(({ term }) => terms.holdBack(term, kind, namespace))
      void listed.then(() => {
        for (const release of releases) release()
        admit(kind, leaders, namespace)
      })
    }
  }

  /** The next leader may change what the memos stand for. A kind with an index keeps them, because its functions go on. */
  function dropMemos(leader: LeaderContext): void {
    for (const kind of kinds().filter(({ indexes }) => indexes.length === 0))
      for (const { metadata } of kind.objects.list())
        if (terms.leaderFor(kind, metadata) === leader) kind.memos.drop(metadata.uid)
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
      terms.end(term)
      const { drained, ended } = together(workers.map((worker) => worker.end(term)))
      draining.add(drained)
      await ended
      draining.delete(drained)
      terms.forget(term)
      if (!context.keeps || context.stopping.aborted) return
      // A new listing drops the shard's objects from the cache.
      relistChildren()
      for (const kind of kinds()) if (kind.isSharded) kind.objects.relist()
    },
    unfinished: (term) => workers.flatMap((worker) => worker.unfinished(term)),
    drained: () => Promise.all(draining),
  }
}
