import type {
  ApiResource,
  Client,
  Duration,
  EventPoster,
  LabelSelector,
  Logger,
  Login,
  ObservedChildren,
  ResourceRef,
  TypedResource,
} from '@keelson/contracts'
import type { DiffItem } from '@keelson/diff'
import type { DeepReadonly, KubeObject, Patch, StoredMetadata } from '@keelson/patch'
import type { StepOptions } from './option-types.ts'
import type { Trigger, Waits } from './wait-types.ts'

/** The type of a resource's objects, as in `BodyOf<typeof Database>`. */
export type BodyOf<Ref> = Ref extends TypedResource<infer Body> ? Body : KubeObject
type SpecOf<Ref> = Ref extends TypedResource<unknown, infer Spec> ? Spec : Record<string, unknown>
export type StatusOf<Body> = Body extends { status?: infer Status }
  ? unknown extends Status
    ? Record<string, unknown>
    : NonNullable<Status>
  : Record<string, unknown>

/** The type of `memo` in an operator that has not declared one. */
export type AnyMemo = Record<string, unknown>

/**
 * The essence is the part of an object whose change counts as an update. It leaves out `apiVersion`, `kind` and
 * `status`, and keeps only the labels and annotations of `metadata`.
 */
export type Essence<Body> = {
  [Key in keyof Body as Key extends 'apiVersion' | 'kind' | 'metadata' | 'status' ? never : Key]: Body[Key]
} & { metadata?: Pick<StoredMetadata, 'labels' | 'annotations'> }

/** The type of a value after a round trip through JSON. A step fails if its result cannot be stored as JSON. */
export type Jsonified<T> = unknown extends T
  ? T
  : T extends { toJSON(): infer Json }
    ? Json
    : T extends (...parameters: never[]) => unknown
      ? undefined
      : T extends ReadonlyMap<unknown, unknown> | ReadonlySet<unknown>
        ? never
        : T extends object
          ? { -readonly [Key in keyof T]: Jsonified<T[Key]> }
          : T

export interface Attempt {
  /**
   * Aborts when the call should stop, as after a timeout, at a shutdown or when the object is deleted. The abort reason
   * is a `StopError`, whose `reason` says why.
   */
  readonly signal: AbortSignal
  /** How many attempts in a row have failed before this attempt. The first attempt has 0. */
  readonly retry: number
  /** When the first attempt began, by the operator's clock, which a test can move. Retries keep this time. */
  readonly started: Date
}

/** What the function of a step receives. */
export interface StepContext extends Attempt {
  /** An idempotency key to pass to external systems. It stays the same on a retry, and differs for each change. */
  readonly key: string
  /** Runs a nested step. */
  readonly step: Step
}

/**
 * Runs `work` unless it has already succeeded for this change, and stores its result on the object before returning it.
 * Anyone who can read the object can read the result, so it must hold no secret.
 *
 * @example
 * const host = await step('server', ({ key }) => cloud.createServer(name, { idempotencyKey: key }))
 */
export type Step = <Result, Errors extends StepOptions['errors'] = undefined>(
  idOrOptions: string | (StepOptions & { readonly errors?: Errors }),
  work: (context: StepContext) => Result,
) => Promise<Jsonified<Awaited<Result>> | ('ignored' extends Errors ? undefined : never)>

/** The context members that describe the object. Filters, index functions and handlers all receive them. */
export interface ObjectContext<Ref = string, Memo = AnyMemo> {
  /** The object as the API server sent it, without the schema's defaults and transforms. The object is frozen. */
  readonly body: DeepReadonly<BodyOf<Ref>>
  /** The object's spec, parsed by the resource's schema if the resource has one. */
  readonly spec: DeepReadonly<SpecOf<Ref>>
  /**
   * Why the spec does not fit its schema, or undefined if it fits. When this is set, `spec` holds the unparsed value
   * from the API server, which may not match its TypeScript type.
   *
   * Keelson still evaluates filters for such an object, and still calls its delete, event and admission handlers.
   *
   * @example
   * if (specProblem) throw new PermanentError('Mend the spec, so that its deletion policy can be read.')
   */
  readonly specProblem: string | undefined
  /** The object's status, or `{}` if it has none. */
  readonly status: DeepReadonly<StatusOf<BodyOf<Ref>>>
  /** The object's metadata. */
  readonly metadata: DeepReadonly<StoredMetadata>
  /** The object's labels, or `{}` if it has none. */
  readonly labels: Readonly<Record<string, string>>
  /** The object's annotations, or `{}` if it has none. */
  readonly annotations: Readonly<Record<string, string>>
  /** The object's name. */
  readonly name: string
  /** A string if the resource is typed and namespaced. */
  readonly namespace: string | (Ref extends { readonly scope: 'Namespaced' } ? never : undefined)
  /** The object's uid. A later object with the same name has another. */
  readonly uid: string
  /** What API discovery says of the object's kind. */
  readonly resource: ApiResource
  /**
   * In-memory data that this object's handlers share. It starts as a shallow copy of the operator's `memo`, and is lost
   * in a restart.
   */
  readonly memo: Memo
}

/**
 * Reads objects from the informer cache. The cache holds only what the operator already watches: the kinds of its
 * handlers and indexes, and the kinds in the handler's `watches`. Reading any other kind throws.
 */
export interface CacheReader {
  /** Returns one object, or undefined if it does not exist. A namespaced kind needs `namespace`. */
  get<Body = KubeObject>(
    resource: ResourceRef<Body>,
    name: string,
    options?: { readonly namespace?: string },
  ): DeepReadonly<Body> | undefined
  /** Returns the objects of a kind. By default they come from all watched namespaces. */
  list<Body = KubeObject>(
    resource: ResourceRef<Body>,
    options?: { readonly namespace?: string; readonly labelSelector?: LabelSelector },
  ): DeepReadonly<Body>[]
}

/** What every handler on an object receives. */
export interface HandlerContext<Ref = string, Memo = AnyMemo> extends ObjectContext<Ref, Memo>, Attempt {
  /** Collects edits to this object. Keelson writes them when the handler ends, whether it returns or throws. */
  readonly patch: Patch<BodyOf<Ref>>
  /** Reads and writes any object on the API server. List the rights that this needs in the operator's `permissions`. */
  readonly client: Client
  /** Reads the objects that the operator watches, without a request. */
  readonly cache: CacheReader
  /** A logger that adds the object and the handler's id to every line. */
  readonly logger: Logger
  /** Posts Kubernetes Events about this object. */
  readonly events: EventPoster
  /** Why this call runs. */
  readonly triggeredBy: readonly Trigger[]
}

/** What a timer receives. Change handlers receive all of it too. */
export interface TimerContext<Ref = string, Memo = AnyMemo> extends HandlerContext<Ref, Memo> {
  /** Runs a piece of work and stores its success on the object, so that a retry skips it. */
  readonly step: Step
  /** Waits for a time, an object, a window or an approval. Not for resume handlers, optional delete handlers or timers that store nothing. */
  readonly wait: Waits
  /**
   * Asks Keelson to call the handler again this long after it returns. A requeue does not count as a failure, and the
   * wait does not occupy a worker.
   */
  readonly requeueAfter: (duration: Duration) => void
}

export interface Change<Before, After> {
  /**
   * The value before the change. Keelson stores only a digest of some parts, such as a Secret's data. Reading such a
   * part throws if the part has changed.
   */
  readonly before: DeepReadonly<Before>
  /** The value after the change. */
  readonly after: DeepReadonly<After>
  /** The differences from `before` to `after`. If the handler has a `field`, the paths are relative to that field. */
  readonly diff: readonly DiffItem[]
}

export interface ChangeContext<Ref, Reason, Before, After, Memo = AnyMemo>
  extends TimerContext<Ref, Memo>, Change<Before, After> {
  /** What has happened to the object. It tells the calls apart if one function serves several handlers. */
  readonly reason: Reason
}

type Whole<Ref> = Essence<BodyOf<Ref>>

/** What a create handler receives. */
export interface CreateContext<Ref = string, Value = Whole<Ref>, Memo = AnyMemo> extends ChangeContext<
  Ref,
  'create',
  undefined,
  Value,
  Memo
> {
  /** True if the object was restored from a backup. The external resources that it describes may already exist. */
  readonly restored: boolean
}

/** What an update handler receives. */
export type UpdateContext<Ref = string, Value = Whole<Ref>, Memo = AnyMemo> = ChangeContext<
  Ref,
  'update',
  Value,
  Value,
  Memo
>
/** What a delete handler receives. */
export type DeleteContext<Ref = string, Value = Whole<Ref>, Memo = AnyMemo> = ChangeContext<
  Ref,
  'delete',
  Value,
  undefined,
  Memo
> & {
  /** The children of the object's generate handlers that still exist. */
  readonly children: ObservedChildren
}
/** What a resume handler receives. */
export type ResumeContext<Ref = string, Value = Whole<Ref>, Memo = AnyMemo> = ChangeContext<
  Ref,
  'resume',
  Value,
  Value,
  Memo
>
/** What a field handler receives. `before` is undefined for the field's first value. */
export type FieldContext<Ref = string, Value = unknown, Memo = AnyMemo> = ChangeContext<
  Ref,
  'create' | 'update' | 'delete',
  Value | undefined,
  Value,
  Memo
>

/** What an event handler receives. */
export interface EventContext<Ref = string, Memo = AnyMemo> extends HandlerContext<Ref, Memo> {
  /** The type of the watch event. */
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED'
  /** True if the object already existed when the operator began to watch its kind. */
  readonly initial: boolean
}

/**
 * The context of a daemon. `body`, `spec`, `status`, `metadata`, `labels` and `annotations` always show the latest
 * version of the object. Edits made through `patch` are written at once, without waiting for the daemon to end.
 */
export interface DaemonContext<Ref = string, Memo = AnyMemo> extends HandlerContext<Ref, Memo> {
  /** Aborts with a `StopError` when the daemon should stop. `signal` aborts too, once `abortAfter` has passed. */
  readonly stopping: AbortSignal
  /** Waits for the duration and resolves to true. Resolves to false as soon as the daemon should stop. */
  readonly sleep: (duration: Duration) => Promise<boolean>
}

/** What an index function receives. */
export interface IndexContext<Ref = string, Memo = AnyMemo> extends ObjectContext<Ref, Memo>, Attempt {
  /** A logger that adds the object and the index's id to every line. */
  readonly logger: Logger
}

/** What a startup or cleanup handler receives. */
export interface ActivityContext<Memo = AnyMemo> extends Attempt {
  /** A logger that adds the handler's id to every line. */
  readonly logger: Logger
  /** The operator's `memo` itself, rather than the copy that each object gets. */
  readonly memo: Memo
}

/** What a probe receives. */
export type ProbeContext<Memo = AnyMemo> = Pick<ActivityContext<Memo>, 'logger' | 'signal' | 'memo'>

export interface LoginContext<Memo = AnyMemo> extends ProbeContext<Memo> {
  /** The credentials that the API server has just rejected, if a rejection is the reason for this call. */
  readonly rejected: Login | undefined
}
