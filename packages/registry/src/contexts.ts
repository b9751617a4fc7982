import type {
  ApiResource,
  Client,
  Duration,
  EventPoster,
  Logger,
  LabelSelector,
  Login,
  ResourceRef,
  TypedResource,
} from '@keelson/contracts'
import type { DiffItem } from '@keelson/diff'
import type { DeepReadonly, KubeObject, Patch, StoredMetadata } from '@keelson/patch'
import type { StepOptions } from './option-types.ts'

export type BodyOf<Ref> = Ref extends TypedResource<infer Body> ? Body : KubeObject
type SpecOf<Ref> = Ref extends TypedResource<unknown, infer Spec> ? Spec : Record<string, unknown>
export type StatusOf<Body> = Body extends { status?: infer Status }
  ? unknown extends Status
    ? Record<string, unknown>
    : NonNullable<Status>
  : Record<string, unknown>

export type AnyMemo = Record<string, unknown>

/** The part of an object whose change counts as an update: all but status, and of metadata only labels and annotations. */
export type Essence<Body> = {
  [Key in keyof Body as Key extends 'apiVersion' | 'kind' | 'metadata' | 'status' ? never : Key]: Body[Key]
} & { metadata?: Pick<StoredMetadata, 'labels' | 'annotations'> }

/** What a value becomes on its way through JSON. What cannot go that way fails its step. */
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
  /** Aborts with a `StopError`, whose `reason` says why: such as a timeout, a shutdown or the object's deletion. */
  readonly signal: AbortSignal
  /** How many attempts in a row have failed. */
  readonly retry: number
  /** When the first of them began. */
  readonly started: Date
}

export interface StepContext extends Attempt {
  /** For outside systems, as an idempotency key: it is the same on a retry, and different for each change. */
  readonly key: string
  /** Runs a step within this one. */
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

/** What filters, indexes and handlers all know of an object. */
export interface ObjectContext<Ref = string, Memo = AnyMemo> {
  /** The object as it is on the wire, frozen. */
  readonly body: DeepReadonly<BodyOf<Ref>>
  /** Parsed by the resource's schema, if it has one. */
  readonly spec: DeepReadonly<SpecOf<Ref>>
  /**
   * Why the spec does not fit its schema, if it does not. `spec` is then as on the wire, whatever its type says.
   * Filters are asked, and delete, event and admission handlers called, all the same.
   *
   * @example
   * if (specProblem) throw new PermanentError('Mend the spec, so that its deletion policy can be read.')
   */
  readonly specProblem: string | undefined
  readonly status: DeepReadonly<StatusOf<BodyOf<Ref>>>
  readonly metadata: DeepReadonly<StoredMetadata>
  readonly labels: Readonly<Record<string, string>>
  readonly annotations: Readonly<Record<string, string>>
  readonly name: string
  readonly namespace: string | undefined
  readonly uid: string
  readonly resource: ApiResource
  /** This object's shallow copy of the operator's memo. It lives in memory only. */
  readonly memo: Memo
}

/** Reads what the operator watches already: the kinds of its handlers and indexes, and their `watches`. Any other throws. */
export interface CacheReader {
  get<Body = KubeObject>(
    resource: ResourceRef<Body>,
    name: string,
    options?: { readonly namespace?: string },
  ): DeepReadonly<Body> | undefined
  list<Body = KubeObject>(
    resource: ResourceRef<Body>,
    options?: { readonly namespace?: string; readonly labelSelector?: LabelSelector },
  ): DeepReadonly<Body>[]
}

export interface HandlerContext<Ref = string, Memo = AnyMemo> extends ObjectContext<Ref, Memo>, Attempt {
  /** Edits to this object, written when the handler ends, whether it succeeds or throws. */
  readonly patch: Patch<BodyOf<Ref>>
  readonly client: Client
  readonly cache: CacheReader
  /** Names the object and the handler on every line. */
  readonly logger: Logger
  /** Posts Kubernetes Events about this object. */
  readonly events: EventPoster
}

export interface TimerContext<Ref = string, Memo = AnyMemo> extends HandlerContext<Ref, Memo> {
  readonly step: Step
  /** Asks for another call after this long, once the handler has returned. That is no failure, and holds no worker. */
  readonly requeueAfter: (duration: Duration) => void
}

export interface Change<Before, After> {
  /** Reading a part that was kept only as a digest, as Secret data is, throws. */
  readonly before: DeepReadonly<Before>
  readonly after: DeepReadonly<After>
  /** From `before` to `after`, with paths relative to the handler's field. */
  readonly diff: readonly DiffItem[]
}

export interface ChangeContext<Ref, Reason, Before, After, Memo = AnyMemo>
  extends TimerContext<Ref, Memo>, Change<Before, After> {
  readonly reason: Reason
}

type Whole<Ref> = Essence<BodyOf<Ref>>

export interface CreateContext<Ref = string, Value = Whole<Ref>, Memo = AnyMemo> extends ChangeContext<
  Ref,
  'create',
  undefined,
  Value,
  Memo
> {
  /** The object came back from a backup, so what it stands for may exist already. */
  readonly restored: boolean
}

export type UpdateContext<Ref = string, Value = Whole<Ref>, Memo = AnyMemo> = ChangeContext<
  Ref,
  'update',
  Value,
  Value,
  Memo
>
export type DeleteContext<Ref = string, Value = Whole<Ref>, Memo = AnyMemo> = ChangeContext<
  Ref,
  'delete',
  Value,
  undefined,
  Memo
>
export type ResumeContext<Ref = string, Value = Whole<Ref>, Memo = AnyMemo> = ChangeContext<
  Ref,
  'resume',
  Value,
  Value,
  Memo
>
export type FieldContext<Ref = string, Value = unknown, Memo = AnyMemo> = ChangeContext<
  Ref,
  'create' | 'update' | 'delete',
  Value | undefined,
  Value,
  Memo
>

export interface EventContext<Ref = string, Memo = AnyMemo> extends HandlerContext<Ref, Memo> {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED'
  /** The object was there already when the operator began to watch. */
  readonly initial: boolean
}

/** `body`, `spec`, `status`, `metadata`, `labels` and `annotations` follow the object, and `patch` is written at once. */
export interface DaemonContext<Ref = string, Memo = AnyMemo> extends HandlerContext<Ref, Memo> {
  /** Aborts with a `StopError` when the daemon should end. `signal` follows after `abortAfter`. */
  readonly stopping: AbortSignal
  /** Waits, and resolves to true. As soon as the daemon should end, it resolves to false. */
  readonly sleep: (duration: Duration) => Promise<boolean>
}

export interface IndexContext<Ref = string, Memo = AnyMemo> extends ObjectContext<Ref, Memo>, Attempt {
  readonly logger: Logger
}

export interface ActivityContext<Memo = AnyMemo> extends Attempt {
  readonly logger: Logger
  /** The operator's own memo. */
  readonly memo: Memo
}

export type ProbeContext<Memo = AnyMemo> = Pick<ActivityContext<Memo>, 'logger' | 'signal' | 'memo'>

export interface LoginContext<Memo = AnyMemo> extends ProbeContext<Memo> {
  /** What the server has just refused, if that is why we ask. */
  readonly rejected: Login | undefined
}
