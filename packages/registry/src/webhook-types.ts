// The contexts and options of validate, mutate and convert handlers.

import type { Client, Duration, Logger, TypedResource } from '@keelson/contracts'
import type { DeepReadonly, KubeObject, Patch } from '@keelson/patch'
import type { AnyMemo, Attempt, BodyOf, CacheReader, Change, ObjectContext } from './contexts.ts'
import type { ValueAt } from './field-types.ts'
import type { Filters } from './option-types.ts'

export type Operation = 'CREATE' | 'UPDATE' | 'DELETE' | 'CONNECT'
export type UsualOperation = 'CREATE' | 'UPDATE'

/** Who made the request to the API server. */
export interface UserInfo {
  readonly username: string
  readonly uid?: string
  readonly groups: readonly string[]
  readonly extra?: Readonly<Record<string, readonly string[]>>
}

/** The verified client certificate of the webhook's caller. */
export interface TlsPeer {
  /** The certificate's subject, such as `CN=kube-apiserver`, with one line for each attribute. */
  readonly subject: string
  readonly pem: string
}

export interface AdmissionOptions<
  Ref = string,
  Field = undefined,
  Memo = AnyMemo,
  Op extends Operation = Operation,
> extends Filters<Ref, Field, Memo> {
  /** Names the handler. Its webhook's name and path are derived from it. */
  readonly id: string
  /** The operations for which the handler is called. Default: CREATE and UPDATE. */
  readonly operations?: readonly Op[]
  /**
   * The subresource whose requests the handler reviews, such as `status`. `*` means the main resource and all of its
   * subresources. Default: only the main resource.
   */
  readonly subresource?: string
  /**
   * Declares that the handler changes something outside the request, which it must not do when `dryRun` is true. This
   * sets the webhook's `sideEffects` to `NoneOnDryRun`. Default: false.
   */
  readonly sideEffects?: boolean
  /**
   * What happens to a request if the operator cannot be reached or the handler times out. `fail` rejects the request,
   * and `ignore` allows it. Default: `fail`.
   */
  readonly failurePolicy?: 'fail' | 'ignore'
  /** How long the API server waits for the handler's response, from 1 to 30 s. Default: 10 s. */
  readonly timeout?: Duration
}

type Side<Ref, Field, IsMissing> =
  | (Field extends undefined ? BodyOf<Ref> : ValueAt<BodyOf<Ref>, Field>)
  | ([IsMissing] extends [never] ? never : undefined)

/**
 * The context of a validate handler. `before` and `after` are the old and the new object, or the old and the new value
 * of the handler's `field`. `body` is the new object, except in a DELETE, where it is the old object.
 */
export interface ValidateContext<Ref = string, Field = undefined, Memo = AnyMemo, Op extends Operation = Operation>
  extends
    ObjectContext<Ref, Memo>,
    Attempt,
    Change<Side<Ref, Field, Extract<Op, 'CREATE' | 'CONNECT'>>, Side<Ref, Field, Extract<Op, 'DELETE'>>> {
  /** What the requester is doing to the object. */
  readonly operation: Op
  /** The subresource that the request is for, or undefined for the object itself. */
  readonly subresource: string | undefined
  /** Who has made the request. */
  readonly userInfo: UserInfo
  /** True if the API server will not store the change. The handler must then cause no side effects. */
  readonly dryRun: boolean
  /** The HTTP headers of the API server's request to the webhook. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>
  /** The caller's certificate. It is set only if the webhook server requires client certificates. */
  readonly peer: TlsPeer | undefined
  /** Shows a warning to the user who made the request, whether the request is allowed or denied. */
  readonly warn: (message: string) => void
  /** Reads and writes any object on the API server. Check `dryRun` before you write. */
  readonly client: Client
  /** Reads the objects that the operator watches, without a request. */
  readonly cache: CacheReader
  /** A logger that adds the object and the handler's id to every line. */
  readonly logger: Logger
}

/** What a mutate handler receives: all that a validate handler does, and `patch`. */
export interface MutateContext<
  Ref = string,
  Field = undefined,
  Memo = AnyMemo,
  Op extends Operation = Operation,
> extends ValidateContext<Ref, Field, Memo, Op> {
  /** Collects edits, which the API server applies to the object before storing it. */
  readonly patch: Patch<BodyOf<Ref>>
}

/**
 * What a conversion function returns: the object in the target version. A top-level field that is left out is copied
 * from the original. `metadata` is a merge patch of the labels and annotations.
 */
export type Converted<Body = KubeObject> = {
  readonly [Key in keyof Body as Key extends 'apiVersion' | 'kind' | 'metadata' ? never : Key]: DeepReadonly<Body[Key]>
} & {
  readonly metadata?: {
    readonly [Tags in 'labels' | 'annotations']?: Readonly<Record<string, string | null | undefined>>
  }
}

type Convert<From, To> = (body: DeepReadonly<BodyOf<From>>) => Converted<BodyOf<To>> | Promise<Converted<BodyOf<To>>>

/** A version other than the hub (the stored version), with the functions that convert to and from the hub. */
export interface Spoke<Hub = TypedResource, Version = TypedResource> {
  /** The other version of the kind. */
  readonly resource: Version
  /** Converts an object of this version to the hub. Return the members that differ, such as `{ spec }`. */
  readonly toHub: Convert<NoInfer<Version>, Hub>
  /** Converts an object of the hub to this version. */
  readonly fromHub: Convert<Hub, NoInfer<Version>>
}
