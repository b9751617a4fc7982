// What validate, mutate and convert handlers are given, and the options that users write for them.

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

/** The certificate that the caller of the webhook has proved to hold. */
export interface TlsPeer {
  /** Such as `CN=kube-apiserver`, with a line for each part. */
  readonly subject: string
  readonly pem: string
}

export interface AdmissionOptions<
  Ref = string,
  Field = undefined,
  Memo = AnyMemo,
  Op extends Operation = Operation,
> extends Filters<Ref, Field, Memo> {
  readonly id: string
  /** Default: CREATE and UPDATE. */
  readonly operations?: readonly Op[]
  /** A name such as `status`, or `*` for the object and all of them. Default: only the object. */
  readonly subresource?: string
  /** States that the handler changes something elsewhere, unless `dryRun` is set. */
  readonly sideEffects?: boolean
  /** What becomes of a request if the operator cannot be reached, or the handler overruns. Default: `fail`. */
  readonly failurePolicy?: 'fail' | 'ignore'
  /** How long the API server waits, from 1 to 30 s. Default: 10 s. */
  readonly timeout?: Duration
}

type Side<Ref, Field, IsMissing> =
  | (Field extends undefined ? BodyOf<Ref> : ValueAt<BodyOf<Ref>, Field>)
  | ([IsMissing] extends [never] ? never : undefined)

/** `before` and `after` are whole bodies, or the values of the handler's field. `body` is the new one, or for a DELETE the old. */
export interface ValidateContext<Ref = string, Field = undefined, Memo = AnyMemo, Op extends Operation = Operation>
  extends
    ObjectContext<Ref, Memo>,
    Attempt,
    Change<Side<Ref, Field, Extract<Op, 'CREATE' | 'CONNECT'>>, Side<Ref, Field, Extract<Op, 'DELETE'>>> {
  readonly operation: Op
  readonly subresource: string | undefined
  readonly userInfo: UserInfo
  /** Nothing will be stored, so cause no side effect. */
  readonly dryRun: boolean
  /** Those of the API server's request to the webhook. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>
  /** Set if the server requires client certificates. */
  readonly peer: TlsPeer | undefined
  /** Shows a warning to whoever made the request, whether that is allowed or not. */
  readonly warn: (message: string) => void
  readonly client: Client
  readonly cache: CacheReader
  readonly logger: Logger
}

export interface MutateContext<
  Ref = string,
  Field = undefined,
  Memo = AnyMemo,
  Op extends Operation = Operation,
> extends ValidateContext<Ref, Field, Memo, Op> {
  /** Edits to the object, made before it is stored. */
  readonly patch: Patch<BodyOf<Ref>>
}

/** An object in another version. A member that is left out is carried over, and `metadata` is a merge patch. */
export type Converted<Body = KubeObject> = {
  readonly [Key in keyof Body as Key extends 'apiVersion' | 'kind' | 'metadata' ? never : Key]: DeepReadonly<Body[Key]>
} & {
  readonly metadata?: {
    readonly [Tags in 'labels' | 'annotations']?: Readonly<Record<string, string | null | undefined>>
  }
}

type Convert<From, To> = (body: DeepReadonly<BodyOf<From>>) => Converted<BodyOf<To>> | Promise<Converted<BodyOf<To>>>

/** A version other than the hub, and the ways between the two. */
export interface Spoke<Hub = TypedResource, Version = TypedResource> {
  readonly resource: Version
  readonly toHub: Convert<NoInfer<Version>, Hub>
  readonly fromHub: Convert<Hub, NoInfer<Version>>
}
