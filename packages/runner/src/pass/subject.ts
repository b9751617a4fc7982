// What a pass works on: the operator's parts, a served kind, and the little that is remembered about one object.

import { createHash } from 'node:crypto'
import type { Cache, Collection } from '@keelson/cache'
import type { Moment, Outcome, OwnPatch, Task } from '@keelson/causation'
import type { ApiResource, Client, Clock, Logger, ResourceClient, TypedResource } from '@keelson/contracts'
import type { DeepReadonly, JsonObject, KubeObject, PendingPatch } from '@keelson/patch'
import type { State, StateStorage } from '@keelson/progress'
import type { ChangeHandler } from '@keelson/registry'

export type Body = DeepReadonly<KubeObject>

export type Part = 'object' | 'status'

export interface Runtime {
  readonly name: string
  readonly client: Client
  readonly cache: Cache
  readonly clock: Clock
  readonly logger: Logger
  /** Aborts when the operator begins to stop. */
  readonly stopping: AbortSignal
  readonly wake: (slot: Slot) => void
}

export interface ServedKind {
  readonly resource: ApiResource
  readonly api: ResourceClient
  readonly objects: Collection
  readonly handlers: readonly ChangeHandler[]
  /** The distinct schemas that the handlers were registered with. */
  readonly schemas: readonly TypedResource[]
  readonly storage: StateStorage
  /** The warnings already given about fields that the server does not keep. */
  readonly warned: Set<string>
}

/** A call that has ended, and whose effects are not all stored yet. Keeping it is what spares the handler a rerun. */
export interface Unsaved {
  readonly task: Task
  /** With the call's steps, and without its outcome. */
  readonly state: State
  readonly moment: Moment
  readonly duration: number
  outcome: Outcome
  /** What the handler threw, for the log. */
  readonly thrown?: unknown
  patch: PendingPatch | undefined
  /** The writes made for the call so far, in order: its steps, and then its patch. */
  readonly writes: OwnPatch[]
  readonly delivered: Set<Part>
  /** A part whose write failed in a way that leaves open whether it landed. */
  inDoubt?: { readonly part: Part; readonly before: Body; readonly patch: JsonObject }
}

/** What a restart loses. That can repeat work which was not stored, and no more. */
export interface Memory {
  readonly uid: string
  unsaved?: Unsaved
  /** The state that we last read or wrote. `state` is set where it holds more than `text`: see `saveBookkeeping`. */
  known?: { readonly text: string; readonly state?: State }
  /** The call in progress, or one that has outlived its timeout. */
  call?: { readonly handler: ChangeHandler; readonly abort: (reason: Error) => void; readonly abandon: () => void }
  /** The body for which the last pass found nothing to do. */
  settledOn?: Body
  /** Passes that have failed in a row. */
  failures: number
  /** The last problem logged, so that it is not logged again at every retry. */
  problem?: string
}

/** A name in a kind. An object and its successor share a slot, so their passes never overlap. */
export interface Slot {
  readonly kind: ServedKind
  readonly namespace: string | undefined
  readonly name: string
  memory: Memory | undefined
}

/** The freshest known body, which is never older than our own last write. With a uid, only that object will do. */
export function bodyIn({ kind, name, namespace }: Slot, uid?: string): Body | undefined {
  const body = kind.objects.get(name, { namespace })
  return uid === undefined || body?.metadata.uid === uid ? body : undefined
}

export function labelOf({ kind, namespace, name }: Slot): string {
  return `${kind.resource.kind} ${namespace ? `${namespace}/` : ''}${name}`
}

export function loggerFor({ logger }: Runtime, slot: Slot, handler?: ChangeHandler): Logger {
  return logger.child(handler ? { object: labelOf(slot), handler: handler.id } : { object: labelOf(slot) })
}

/** The server takes at most 128 bytes. */
export function fieldManagerOf(text: string): string {
  if (Buffer.byteLength(text) <= 128) return text
  return `${text.slice(0, 28).toWellFormed()}-${createHash('sha256').update(text).digest('hex').slice(0, 16)}`
}
