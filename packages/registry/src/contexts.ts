import type { ApiResource, Client, Logger, Login, TypedResource } from '@keelson/contracts'
import type { DiffItem } from '@keelson/diff'
import type { DeepReadonly, KubeObject, Patch, StoredMetadata } from '@keelson/patch'

export type BodyOf<Ref> = Ref extends TypedResource<infer Body> ? Body : KubeObject
type SpecOf<Ref> = Ref extends TypedResource<unknown, infer Spec> ? Spec : Record<string, unknown>
type StatusOf<Body> = Body extends { status?: infer Status }
  ? unknown extends Status
    ? Record<string, unknown>
    : NonNullable<Status>
  : Record<string, unknown>

/** The part of an object whose change counts as an update: all but status, and of metadata only labels and annotations. */
export type Essence<Body> = {
  [Key in keyof Body as Key extends 'apiVersion' | 'kind' | 'metadata' | 'status' ? never : Key]: Body[Key]
} & { metadata?: Pick<StoredMetadata, 'labels' | 'annotations'> }

/** What a value becomes on its way through JSON. */
export type Jsonified<T> = unknown extends T
  ? T
  : T extends { toJSON(): infer Json }
    ? Json
    : T extends (...parameters: never[]) => unknown
      ? undefined
      : T extends object
        ? { -readonly [Key in keyof T]: Jsonified<T[Key]> }
        : T

/**
 * Runs `work` unless it has already succeeded for this change, and stores its result on the object before returning it.
 * Pass `key` to outside systems as an idempotency key: it is the same on a retry, and different for each change.
 * Anyone who can read the object can read the result, so it must hold no secret.
 *
 * @example
 * const host = await step('server', ({ key }) => cloud.createServer(name, { idempotencyKey: key }))
 */
export type Step = <Result>(
  id: string,
  work: (context: { readonly key: string }) => Result,
) => Promise<Jsonified<Awaited<Result>>>

export interface HandlerContext<Ref = string> {
  /** The object as it is on the wire, frozen. */
  readonly body: DeepReadonly<BodyOf<Ref>>
  /** Parsed by the resource's schema, if it has one. */
  readonly spec: DeepReadonly<SpecOf<Ref>>
  readonly status: DeepReadonly<StatusOf<BodyOf<Ref>>>
  readonly metadata: DeepReadonly<StoredMetadata>
  readonly labels: Readonly<Record<string, string>>
  readonly annotations: Readonly<Record<string, string>>
  readonly name: string
  readonly namespace: string | undefined
  readonly uid: string
  readonly resource: ApiResource
  /** Edits to this object, written when the handler ends, whether it succeeds or throws. */
  readonly patch: Patch<BodyOf<Ref>>
  readonly client: Client
  /** Names the object and the handler on every line. */
  readonly logger: Logger
  /** Aborts on timeout, on shutdown, and when the object is deleted. */
  readonly signal: AbortSignal
  /** How many attempts at this change have failed. */
  readonly retry: number
  /** When the first of them began. */
  readonly started: Date
}

export interface ChangeContext<Ref, Reason, Before, After> extends HandlerContext<Ref> {
  readonly reason: Reason
  /** Reading a part that was kept only as a digest, as Secret data is, throws. */
  readonly before: DeepReadonly<Before>
  readonly after: DeepReadonly<After>
  /** From `before` to `after`, with paths relative to the handler's field. */
  readonly diff: readonly DiffItem[]
  readonly step: Step
}

export interface CreateContext<Ref = string> extends ChangeContext<Ref, 'create', undefined, Essence<BodyOf<Ref>>> {
  /** The object came back from a backup, so what it stands for may exist already. */
  readonly restored: boolean
}

export type UpdateContext<Ref = string, Value = Essence<BodyOf<Ref>>> = ChangeContext<Ref, 'update', Value, Value>
export type DeleteContext<Ref = string> = ChangeContext<Ref, 'delete', Essence<BodyOf<Ref>>, undefined>

export interface LoginContext {
  readonly logger: Logger
  readonly signal: AbortSignal
  /** What the server has just refused, if that is why we ask. */
  readonly rejected: Login | undefined
}
