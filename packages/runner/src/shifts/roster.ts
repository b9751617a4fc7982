// Which objects this replica may act on now, and under which term.

import { randomUUID } from 'node:crypto'
import type { Client, Fence, Named } from '@keelson/contracts'
import { shardOf, type Term } from '@keelson/peering'
import type { ServedKind, Services, Shift } from '../runtime.ts'

export interface Roster {
  /** Undefined if the object is another replica's, or if the cache may not yet show what its last owner wrote. */
  shiftFor(kind: ServedKind, object: Named): Shift | undefined
  /** Whether the object's shard is served, or is still being left. */
  keeps(object: Named): boolean
  shifts(): Shift[]
  begin(services: Services, term: Term): Shift
  /** Holds back the objects of a watch. Returns the function that lets them through. */
  holdBack(shift: Shift, kind: ServedKind, namespace: string | undefined): () => void
  /** Serves no more under the term. Its bodies are kept until `forget`. */
  end(term: Term): Shift
  forget(term: Term): void
}

interface Entry {
  readonly shift: Shift
  readonly heldBack: Map<ServedKind, Set<string | undefined>>
}

export function createRoster(shards: number, fenced: (fence: Fence) => Client): Roster {
  const served = new Map<number, Entry>()
  /** A shard can have a new term while calls of the last are still running. */
  const terms = Array.from({ length: shards }, () => new Set<Term>())

  return {
    shiftFor(kind, object): Shift | undefined {
      const entry = served.get(shardOf(object, shards))
      const behind = entry?.heldBack.get(kind)
      return behind && (behind.has(undefined) || behind.has(object.namespace)) ? undefined : entry?.shift
    },
    keeps: (object) => Boolean(terms[shardOf(object, shards)]?.size),
    shifts: () => [...served.values()].map(({ shift }) => shift),
    begin(services, term): Shift {
      const { shard, stopping, fence } = term
      const shift = {
        ...services,
        term,
        stopping,
        fence,
        client: fenced(fence),
        writers: new WeakMap(),
        run: randomUUID().slice(0, 13),
      }
      served.set(shard, { shift, heldBack: new Map() })
      terms[shard]?.add(term)
      return shift
    },
    holdBack({ term }, kind, namespace): () => void {
      const { heldBack } = served.get(term.shard) as Entry
      const behind = heldBack.get(kind) ?? new Set()
      heldBack.set(kind, behind.add(namespace))
      return () => void behind.delete(namespace)
    },
    end({ shard }): Shift {
      const { shift } = served.get(shard) as Entry
      served.delete(shard)
      return shift
    },
    forget: (term) => void terms[term.shard]?.delete(term),
  }
}
