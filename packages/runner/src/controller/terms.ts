// Owns the record of which objects this replica may act on now, and under which term.

import { type ApiResource, type Client, type Fence, type Named, onAbort } from '@keelson/contracts'
import type { Term } from '@keelson/peering'
import type { LeaderContext, OperatorContext } from '../model/context.ts'
import type { ServedKind } from '../model/served-kind.ts'

export interface Sharding {
  readonly shards: number
  readonly shardOf: (object: Named) => number
}

export interface Terms extends Sharding {
  /** Returns undefined if the object is another replica's, or if the cache may not yet show what its last leader wrote. */
  leaderFor(kind: ServedKind, object: Named): LeaderContext | undefined
  /** Whether the object's shard is served, or still has calls running. */
  keeps(object: Named): boolean
  leaders(): LeaderContext[]
  begin(context: OperatorContext, term: Term): LeaderContext
  /** Holds back the objects of one watch. Returns the function that lets them through. */
  holdBack(term: Term, kind: ServedKind, namespace: string | undefined): () => void
  /** Serves no more objects under the term. They stay in the cache until `forget`. */
  end(term: Term): void
  forget(term: Term): void
}

interface Entry {
  readonly leader: LeaderContext
  /** For each kind, the namespaces that are held back. Undefined stands for a watch on the whole cluster. */
  readonly heldBack: Map<ServedKind, Set<string | undefined>>
}

export function createTerms(
  { shards, shardOf }: Sharding,
  { fenced, sharing }: Readonly<Record<'fenced' | 'sharing', (fence: Fence) => Client>>,
): Terms {
  const served = new Map<number, Entry>()
  /** A shard can have a new term while calls of the last one are still running. */
  const terms = Array.from({ length: shards }, () => new Set<Term>())
  return {
    shards,
    shardOf,
    leaderFor(kind, object): LeaderContext | undefined {
      const entry = served.get(shardOf(object))
      const behind = entry?.heldBack.get(kind)
      return behind && (behind.has(undefined) || behind.has(object.namespace)) ? undefined : entry?.leader
    },
    keeps: (object) => Boolean(terms[shardOf(object)]?.size),
    leaders: () => [...served.values()].map(({ leader }) => leader),
    begin(context, term): LeaderContext {
      const { shard, stopping, fence } = term
      // Every call listens to this signal. A listener that stays saves adding and removing the native one for each call.
      onAbort(stopping, () => {})
      const ownClient = sharing(fence)
      const leader = {
        ...context,
        term,
        stopping,
        fence,
        client: fenced(fence),
        ownClient,
        endpointsOf: endpointsThrough(ownClient),
        run: context.newRunId(),
      }
      served.set(shard, { leader, heldBack: new Map() })
      terms[shard]?.add(term)
      return leader
    },
    holdBack({ shard }, kind, namespace): () => void {
      const { heldBack } = served.get(shard) as Entry
      const behind = heldBack.get(kind) ?? new Set()
      heldBack.set(kind, behind.add(namespace))
      return () => void behind.delete(namespace)
    },
    end: ({ shard }) => void served.delete(shard),
    forget: (term) => void terms[term.shard]?.delete(term),
  }
}

function endpointsThrough(client: Client): LeaderContext['endpointsOf'] {
  const known = new WeakMap<ApiResource, ReturnType<LeaderContext['endpointsOf']>>()
  return (kind) => {
    let endpoints = known.get(kind.resource)
    if (!endpoints) {
      const object = client.resource({ apiVersion: kind.resource.apiVersion, plural: kind.resource.plural })
      known.set(kind.resource, (endpoints = { object, status: object.subresource('status') }))
    }
    return endpoints
  }
}
