// A kind that has handlers, and the key of one object in it.

import type { Collection } from '@keelson/cache'
import type { HandledObject } from '@keelson/causation'
import type { KubeObject } from '@keelson/client'
import type { ApiResource, QueueName, ResourceClient, TypedResource } from '@keelson/contracts'
import type { DeepReadonly } from '@keelson/patch'
import type { StateSigner, StateStorage } from '@keelson/progress'
import type { Handler, PlannedHandler, Trigger } from '@keelson/registry'
import type { ConditionFacts } from './condition-facts.ts'
import type { Contention } from './contention.ts'
import type { Memos } from './memos.ts'

export type Body = DeepReadonly<KubeObject>

export interface ServedKind {
  readonly resource: ApiResource
  /** Reads from the API server. A write must go through `LeaderContext.endpointsOf`, which is fenced. */
  readonly api: Pick<ResourceClient, 'describe' | 'find' | 'list' | 'iterate'>
  /** Reads an object in another API version. Returns undefined if the object or the version is gone. */
  readonly findAs: (apiVersion: string, body: Body) => Promise<Body | undefined>
  readonly objects: Collection
  /** The watch has a label selector, so an object that disappears from it may still exist. */
  readonly isSelected: boolean
  /** The cache holds only the objects of this replica's shards. */
  readonly isSharded: boolean
  /** The names of the kind's two work queues in the metrics. */
  readonly queues: Readonly<Record<'syncs' | 'events', QueueName>>
  readonly handlers: readonly PlannedHandler[]
  readonly eventHandlers: readonly Handler<'event'>[]
  readonly indexes: readonly Handler<'index'>[]
  /** The distinct schemas that `handlers` were registered with. */
  readonly schemas: readonly TypedResource[]
  readonly storage: StateStorage
  /** The other places where an earlier release of the operator may have kept the state. */
  readonly formerStorages: readonly StateStorage[]
  /** Signs and checks the stored text. Undefined without the option `signing`. */
  readonly signer: StateSigner | undefined
  readonly contention: Contention
  readonly memos: Memos
  readonly warnings: Warnings
  readonly conditions: ConditionFacts
}

export interface ObjectKey {
  readonly kind: ServedKind
  readonly namespace: string | undefined
  readonly name: string
}

const MAX_WARNINGS = 100

/** The warnings that would be the same for every object of a kind, and so are logged only once. */
export class Warnings {
  readonly #given = new Set<string>()

  /** Returns true the first time that it is called with this topic. */
  isNew(topic: string): boolean {
    if (this.#given.has(topic) || this.#given.size >= MAX_WARNINGS) return false
    this.#given.add(topic)
    return true
  }
}

/** Returns the newest known body, which is never older than our own last write. With a `uid`, a successor does not count. */
export function bodyIn({ kind, name, namespace }: ObjectKey, uid?: string): Body | undefined {
  const body = kind.objects.get(name, { namespace })
  return uid === undefined || body?.metadata.uid === uid ? body : undefined
}

export function objectKeyOf(kind: ServedKind, { metadata: { namespace, name } }: Body): ObjectKey {
  return { kind, namespace, name }
}

export function handledObjectOf(
  { name, digestKey }: { readonly name: string; readonly digestKey: string | undefined },
  { handlers }: ServedKind,
  body: Body,
): HandledObject {
  return { operator: name, digestKey, handlers, body }
}

export function labelOf({ kind, namespace, name }: ObjectKey): string {
  return `${kind.resource.kind} ${namespace ? `${namespace}/` : ''}${name}`
}

export function causeOf(type: 'child' | 'related', body: Body | undefined): Trigger {
  return { type, kind: body?.kind ?? '', name: body?.metadata.name ?? '', namespace: body?.metadata.namespace }
}
