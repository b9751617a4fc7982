// The options, contexts and results of the level-triggered handlers: reconcile, status and generate.

import type { Child, Duration, ObservedChildren, Readiness, ResourceRef, Selection } from '@keelson/contracts'
import type { Condition, ConditionUpdate, DeepReadonly, KubeObject, MergePatch } from '@keelson/patch'
import type { AnyMemo, BodyOf, HandlerContext, ObjectContext, StatusOf } from './contexts.ts'
import type { HandlerOptions } from './option-types.ts'

/**
 * Refers to an object by its name, by its name and namespace, or by its body. A name alone means the namespace of the
 * object that was passed to `map` or `references`.
 */
export type ObjectRef =
  | string
  | { readonly name: string; readonly namespace?: string }
  | { readonly metadata: { readonly name: string; readonly namespace?: string } }

type Refs = ObjectRef | readonly (ObjectRef | undefined)[] | undefined

/**
 * A watch on related objects, whose changes trigger the handler. Without `map` or `references`, a change enqueues the
 * objects in the related object's `ownerReferences`.
 */
export interface Watch<Ref, Memo, Related> extends Selection {
  /** The kind to watch. */
  readonly resource: Related
  /**
   * Returns the objects to enqueue when a related object changes. Keelson calls this function with both the old and the
   * new version of the related object. If it throws, Keelson logs the error and enqueues every object.
   */
  readonly map?: (related: DeepReadonly<BodyOf<Related>>) => Refs
  /** Returns the related objects that an object depends on. A change to any of them enqueues the object. */
  readonly references?: (context: ObjectContext<Ref, Memo>) => Refs
  /**
   * Returns whether an update to a related object should trigger the handler. A creation or a deletion always triggers
   * the handler. Default: every update counts.
   */
  readonly changed?: (before: DeepReadonly<BodyOf<Related>>, after: DeepReadonly<BodyOf<Related>>) => unknown
  /** Watches and caches only the `metadata` of the related objects. Default: false. */
  readonly metadataOnly?: boolean
  /** The namespaces to watch, or `'all'` for the whole cluster. Default: the operator's `namespaces`. */
  readonly namespaces?: readonly string[] | 'all'
}

export interface LevelOptions<
  Ref = string,
  Field = undefined,
  Memo = AnyMemo,
  Related extends readonly unknown[] = [],
> extends Omit<HandlerOptions<Ref, Field, Memo>, 'result'> {
  /**
   * The type of a status condition, such as `'Ready'`, in which Keelson reports the handler's outcome. The condition is
   * False if the handler fails or returns `ready: false`. Default: no condition.
   */
  readonly condition?: string
  /** Other kinds to watch. A change to a related object triggers the handler. Default: none. */
  readonly watches?: { readonly [Index in keyof Related]: Watch<NoInfer<Ref>, Memo, Related[Index]> }
  /**
   * Calls the handler again about this long after each success. Use it to notice changes that no watch reports, such as
   * those in an external system. Default: no periodic call.
   */
  readonly resync?: Duration
}

export interface GenerateOptions<
  Ref = string,
  Field = undefined,
  Memo = AnyMemo,
  Related extends readonly unknown[] = [],
> extends LevelOptions<Ref, Field, Memo, Related> {
  /**
   * The kinds of the handler's children. `keelson manifests` derives RBAC rules from this list, and grants no rights on
   * the children without it.
   */
  readonly kinds?: readonly ResourceRef<unknown>[]
  /** Allows children outside the parent's namespace. Default: true for a cluster-scoped parent, otherwise false. */
  readonly otherNamespaces?: boolean
  /** Allows children of cluster-scoped kinds. Default: true for a cluster-scoped parent, otherwise false. */
  readonly clusterScoped?: boolean
  /**
   * When to delete the children that the handler no longer returns. `safely` deletes none while a new child cannot be
   * created, because the new child may be meant to replace an old one. `always` deletes them regardless, which suits
   * children that do not replace each other. Default: `safely`.
   */
  readonly prune?: 'safely' | 'always'
  /** How many of a parent's children are written at once. Default: 8. */
  readonly parallelism?: number
  /**
   * Whether the handler is triggered when only the status of a child changes. A function decides for each change, from
   * the old and the new child. Default: true.
   */
  readonly childStatus?: boolean | ((before: DeepReadonly<KubeObject>, after: DeepReadonly<KubeObject>) => unknown)
}

/**
 * A create, update, field or resume handler that has not finished. It is waiting for a retry or a requeue, or has
 * failed permanently.
 */
export interface PendingHandler {
  readonly kind: 'create' | 'update' | 'field' | 'resume'
  readonly id: string
  /** The error message of the handler's last attempt, if that attempt failed. */
  readonly error?: string
}

/** What a reconcile or status handler receives. */
export interface LevelContext<Ref = string, Memo = AnyMemo> extends HandlerContext<Ref, Memo> {
  /**
   * The object's unfinished create, update, field and resume handlers. A change to this list triggers this handler.
   *
   * @example
   * if (pending.some(({ kind }) => kind === 'create')) return undefined
   */
  readonly pending: readonly PendingHandler[]
  /** Asks Keelson to call the handler again after this long. Keelson still applies what this call returns. */
  readonly requeueAfter: (duration: Duration) => void
}

/** What a generate handler receives. */
export interface GenerateContext<Ref = string, Memo = AnyMemo> extends LevelContext<Ref, Memo> {
  /** The children of this handler that currently exist in the cluster. */
  readonly children: ObservedChildren
}

/**
 * The part of the status that one handler owns. Leaving a field out removes it if this handler had set it. `null`
 * removes a field no matter who set it. Conditions are merged by their `type`.
 */
export type OwnStatus<Ref> = MergePatch<Omit<StatusOf<BodyOf<Ref>>, 'conditions'>> & {
  readonly conditions?: readonly (ConditionUpdate | Condition)[]
}

export interface Declared<Ref = string> {
  /** The handler's part of the status. Leave this undefined to keep the status as it is. */
  readonly status?: OwnStatus<Ref>
  /** Sets the condition that the handler's `condition` option names. `false` makes that condition False. */
  readonly ready?: boolean | Readiness
}

export type StatusResult<Ref = string> = Declared<Ref> | OwnStatus<Ref>

/** What a generate handler returns. */
export interface Generated<Ref = string> extends Omit<Declared<Ref>, 'ready'> {
  /** Sets the handler's condition. With `'children'`, it is True when every child is ready, and else names those that are not. */
  readonly ready?: Declared['ready'] | 'children'
  /** All the children that should exist. Keelson prunes the handler's other children. */
  readonly children: readonly Child[]
}
