// The options, contexts and results of level-triggered handlers, as users write them.

import type { Child, Duration, ObservedChildren, Readiness, Selection, ResourceRef } from '@keelson/contracts'
import type { Condition, ConditionUpdate, DeepReadonly, KubeObject, MergePatch } from '@keelson/patch'
import type { AnyMemo, BodyOf, HandlerContext, ObjectContext, StatusOf } from './contexts.ts'
import type { HandlerOptions } from './option-types.ts'

/** A name, in the namespace of the object that it was derived from; or a name and a namespace; or an object. */
export type ObjectRef =
  | string
  | { readonly name: string; readonly namespace?: string }
  | { readonly metadata: { readonly name: string; readonly namespace?: string } }

type Refs = ObjectRef | readonly (ObjectRef | undefined)[] | undefined

/** With neither `map` nor `references`, a related object wakes its owners. */
export interface Watch<Ref, Memo, Related> extends Selection {
  readonly resource: Related
  /** The objects to wake for a related one. It is called on both its old and its new body. */
  readonly map?: (related: DeepReadonly<BodyOf<Related>>) => Refs
  /** The related objects that an object depends on. */
  readonly references?: (context: ObjectContext<Ref, Memo>) => Refs
  /** Whether an update to a related object matters. Its coming and going always do. */
  readonly changed?: (before: DeepReadonly<BodyOf<Related>>, after: DeepReadonly<BodyOf<Related>>) => unknown
  /** Keeps nothing but `metadata`. */
  readonly metadataOnly?: boolean
  /** Default: the operator's. */
  readonly namespaces?: readonly string[] | 'all'
}

export interface LevelOptions<
  Ref = string,
  Field = undefined,
  Memo = AnyMemo,
  Related extends readonly unknown[] = [],
> extends Omit<HandlerOptions<Ref, Field, Memo>, 'result'> {
  /** The type of a standard condition that tells how the handler fared, such as `'Ready'`. */
  readonly condition?: string
  readonly watches?: { readonly [Index in keyof Related]: Watch<NoInfer<Ref>, Memo, Related[Index]> }
  /** Calls it again about this long after each success, for what no watch can tell. */
  readonly resync?: Duration
}

export interface GenerateOptions<
  Ref = string,
  Field = undefined,
  Memo = AnyMemo,
  Related extends readonly unknown[] = [],
> extends LevelOptions<Ref, Field, Memo, Related> {
  /** The kinds of its children. `keelson manifests` derives permissions from them. */
  readonly kinds?: readonly ResourceRef<unknown>[]
  /** Allows children outside the parent's namespace. Default: false, unless the parent is cluster-scoped. */
  readonly otherNamespaces?: boolean
  /** Allows children of cluster-scoped kinds. The same default. */
  readonly clusterScoped?: boolean
  /** `safely` prunes nothing while a new child cannot be created. `always` is for children that do not replace each other. */
  readonly prune?: 'safely' | 'always'
  /** How many of a parent's children are written at once. Default: 8. */
  readonly parallelism?: number
  /** Whether a change to nothing but a child's status calls the handler. Default: true. */
  readonly childStatus?: boolean | ((before: DeepReadonly<KubeObject>, after: DeepReadonly<KubeObject>) => unknown)
}

/** A change handler that is unfinished: it waits for a retry or a requeue, or has failed for good. */
export interface PendingHandler {
  readonly kind: 'create' | 'update' | 'field' | 'resume'
  readonly id: string
  /** Why its last attempt failed, if it did. */
  readonly error?: string
}

export interface LevelContext<Ref = string, Memo = AnyMemo> extends HandlerContext<Ref, Memo> {
  /**
   * The object's unfinished change handlers. A change to this list calls the handler.
   *
   * @example
   * if (pending.some(({ kind }) => kind === 'create')) return undefined
   */
  readonly pending: readonly PendingHandler[]
  /** Asks for another call after this long. What the handler returns counts all the same. */
  readonly requeueAfter: (duration: Duration) => void
}

export interface GenerateContext<Ref = string, Memo = AnyMemo> extends LevelContext<Ref, Memo> {
  /** This handler's children that exist now. */
  readonly children: ObservedChildren
}

/** A handler's part of the status. Null also removes a member that someone else wrote. Conditions are set by type. */
export type OwnStatus<Ref> = MergePatch<Omit<StatusOf<BodyOf<Ref>>, 'conditions'>> & {
  readonly conditions?: readonly (ConditionUpdate | Condition)[]
}

export interface Declared<Ref = string> {
  /** Undefined leaves the status as it is. */
  readonly status?: OwnStatus<Ref>
  /** False makes the handler's condition False. */
  readonly ready?: boolean | Readiness
}

export type StatusResult<Ref = string> = Declared<Ref> | OwnStatus<Ref>

export interface Generated<Ref = string> extends Declared<Ref> {
  /** All that should exist: the others are pruned. */
  readonly children: readonly Child[]
}
