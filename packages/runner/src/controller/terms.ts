// Which objects this replica may act on now, and under which term.

import { randomUUID } from 'node:crypto'
import type { Client, Fence, Named } from '@keelson/contracts'
import { shardOf, type Term } from '@keelson/peering'
import type { ServedKind, OperatorContext, LeaderContext } from '../model/context.ts'

export interface Terms {
  /** Undefined if the object is another replica's, or if the cache may not yet show what its last owner wrote. */
  leaderFor(kind: ServedKind, object: Named): LeaderContext | undefined
  /** Whether the object's shard is served, or is still being left. */
  keeps(object: Named): boolean
  leaders(): LeaderContext[]
  begin(context: OperatorContext, term: Term): LeaderContext
  /** Holds back the objects of a watch. Returns the function that lets them through. */
  holdBack(leader: LeaderContext, kind: ServedKind, namespace: string | undefined): () => void
  /** Serves no more under the term. Its bodies are kept until `forget`. */
  end(term: Term): LeaderContext
  forget(term: Term): void
}

interface Entry {
  readonly leader: LeaderContext
  readonly heldBack: Map<ServedKind, Set<string | undefined>>
}

export function createTerms(shards: number, fenced: (fence: Fence) => Client): Terms {
  const served = new Map<number, Entry>()
  /** A shard can have a new term while calls of the last are still running. */
  const terms = Array.from({ length: shards }, () => new Set<Term>())

  return {
    leaderFor(kind, object): LeaderContext | undefined {
      const entry = served.get(shardOf(object, shards))
      const behind = entry?.heldBack.get(kind)
      return behind && (behind.has(undefined) || behind.has(object.namespace)) ? undefined : entry?.leader
    },
    keeps: (object) => Boolean(terms[shardOf(object, shards)]?.size),
    leaders: () => [...served.values()].map(({ leader }) => leader),
    begin(context, term): LeaderContext {
      const { shard, stopping, fence } = term
      const leader = {
        ...context,
        term,
        stopping,
        fence,
        client: fenced(fence),
        writers: new WeakMap(),
        run: randomUUID().slice(0, 13),
      }
      served.set(shard, { leader, heldBack: new Map() })
      terms[shard]?.add(term)
      return leader
    },
    holdBack({ term }, kind, namespace): () => void {
      const { heldBack } = served.get(term.shard) as Entry
      const behind = heldBack.get(kind) ?? new Set()
      heldBack.set(kind, behind.add(namespace))
      return () => void behind.delete(namespace)
    },
    end({ shard }): LeaderContext {
      const { leader } = served.get(shard) as Entry
      served.delete(shard)
      return leader
    },
    forget: (term) => void terms[term.shard]?.delete(term),
  }
}
