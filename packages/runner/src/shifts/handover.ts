// What happens to the watches and the workers when this replica gains or gives up a shard.

import type { Term, Worker } from '@keelson/peering'
import type { Body, ServedKind, Services, Shift } from '../runtime.ts'
import type { Roster } from './roster.ts'

/** A term's work on its way to a stop. */
export interface Winding {
  /** All that can be waited for has ended, and has had its chance to be stored. */
  readonly drained: Promise<unknown>
  /** So have the calls that ignore their signals. */
  readonly ended: Promise<unknown>
}

export function together(windings: readonly Winding[]): Winding {
  return {
    drained: Promise.all(windings.map(({ drained }) => drained)),
    ended: Promise.all(windings.map(({ ended }) => ended)),
  }
}

/** The passes, or the event handlers. */
export interface Crew {
  /** Takes up objects as it does at a start. */
  admit(kind: ServedKind, bodies: readonly Body[]): void
  end(shift: Shift): Winding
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
  readonly roster: Roster
  readonly crews: readonly Crew[]
  readonly kinds: () => ServedKind[]
  readonly relistChildren: () => void
  /** Called when a kind's objects have begun to be admitted. */
  readonly onGain: (kind: ServedKind, shifts: readonly Shift[]) => void
}

export function createHandover(
  services: Services,
  { roster, crews, kinds, relistChildren, onGain }: HandoverParts,
): Handover {
  const draining = new Set<Promise<unknown>>()

  function admit(kind: ServedKind, shifts: readonly (Shift | undefined)[], namespace?: string): void {
    const bodies = kind.objects
      .list({ namespace })
      .filter(({ metadata }) => shifts.includes(roster.shiftFor(kind, metadata)))
    for (const crew of crews) crew.admit(kind, bodies)
  }

  /** A watch can be late. Acting on it would repeat a handler whose success the last owner has stored. */
  function catchUp(kind: ServedKind, shifts: readonly Shift[]): void {
    for (const [namespace, listed] of kind.objects.relist()) {
      const releases = shifts.map((shift) => roster.holdBack(shift, kind, namespace))
      void listed.then(() => {
        for (const release of releases) release()
        admit(kind, shifts, namespace)
      })
    }
  }

  /** Whoever has the objects next may change what their memos stand for. Index functions go on, and keep theirs. */
  function dropMemos(shift: Shift): void {
    for (const kind of kinds().filter(({ indexes }) => indexes.length === 0))
      for (const { metadata } of kind.objects.list())
        if (roster.shiftFor(kind, metadata) === shift) kind.memos.delete(metadata.uid)
  }

  return {
    begin(terms): void {
      const shifts = terms.map((term) => roster.begin(services, term))
      relistChildren()
      for (const kind of kinds()) {
        if (kind.handlers.length + kind.eventHandlers.length > 0) catchUp(kind, shifts)
        else admit(kind, shifts)
        onGain(kind, shifts)
      }
    },
    async end(term): Promise<void> {
      const leaving = roster.shifts().find((shift) => shift.term === term)
      if (leaving) dropMemos(leaving)
      const shift = roster.end(term)
      const { drained, ended } = together(crews.map((crew) => crew.end(shift)))
      draining.add(drained)
      await ended
      draining.delete(drained)
      roster.forget(term)
      if (!services.keeps || services.stopping.aborted) return
      // That drops the shard's bodies.
      relistChildren()
      for (const kind of kinds()) if (kind.isSharded) kind.objects.relist()
    },
    unfinished: (term) => crews.flatMap((crew) => crew.unfinished(term)),
    drained: () => Promise.all(draining),
  }
}
