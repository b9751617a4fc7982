// The types of `operator.on`.

import type { Duration, Login, TypedResource } from '@keelson/contracts'
import type {
  ActivityContext,
  AnyMemo,
  BodyOf,
  CreateContext,
  DaemonContext,
  DeleteContext,
  EventContext,
  FieldContext,
  LoginContext,
  ProbeContext,
  ResumeContext,
  TimerContext,
  UpdateContext,
} from './contexts.ts'
import type { FieldOf } from './field-types.ts'
import type { HandlerResource } from './kinds.ts'
import type {
  GenerateContext,
  Generated,
  GenerateOptions,
  LevelContext,
  LevelOptions,
  StatusResult,
} from './level-types.ts'
import type {
  ActivityOptions,
  CreateOptions,
  DaemonOptions,
  DeleteOptions,
  EventOptions,
  FieldOptions,
  ResumeOptions,
  TimerOptions,
  UpdateOptions,
  Watched,
} from './option-types.ts'
import type { AnyGenerated, AnyStatusResult, MaybePromise, StatusCheck } from './status-check.ts'
import type {
  AdmissionOptions,
  MutateContext,
  Operation,
  Spoke,
  UsualOperation,
  ValidateContext,
} from './webhook-types.ts'

export type MaybeField<Ref> = FieldOf<BodyOf<Ref>> | undefined

/** Registers handlers, with one method for each kind of handler. It is the type of `operator.on`. */
export interface On<Memo = AnyMemo> {
  /**
   * Registers a handler that runs for each new object, and is retried until it has succeeded once. Objects that existed
   * before the operator was installed count as new.
   *
   * @example
   * operator.on.create(Database, 'provision', ({ name, spec }) => cloud.createServer(name, spec.sizeGb))
   */
  create<Ref extends HandlerResource, const Field extends MaybeField<Ref> = undefined>(
    resource: Ref,
    idOrOptions: string | CreateOptions<Ref, Field, Memo>,
    handler: (context: CreateContext<Ref, Watched<Ref, Field>, Memo>) => unknown,
  ): void
  /**
   * Registers a handler that runs when the object, or the `field` that the options name, differs from what this handler
   * last saw. The handler does not run until the object's create handlers have succeeded.
   *
   * @example
   * operator.on.update(Database, { id: 'resize', field: 'spec.sizeGb' }, ({ name, after }) =>
   *   cloud.resize(name, after))
   */
  update<Ref extends HandlerResource, const Field extends MaybeField<Ref> = undefined>(
    resource: Ref,
    idOrOptions: string | UpdateOptions<Ref, Field, Memo>,
    handler: (context: UpdateContext<Ref, Watched<Ref, Field>, Memo>) => unknown,
  ): void
  /**
   * Registers a handler that runs when one field changes. Unlike an `update` handler, it also runs for the value that
   * the object was created with, and does not wait for the create handlers.
   *
   * @example
   * operator.on.field(Site, { id: 'dns', field: 'spec.host' }, ({ before, after }) => dns.move(before, after))
   */
  field<Ref extends HandlerResource, const Field extends FieldOf<BodyOf<Ref>>>(
    resource: Ref,
    options: FieldOptions<Ref, Field, Memo>,
    handler: (context: FieldContext<Ref, Watched<Ref, Field>, Memo>) => unknown,
  ): void
  /**
   * Registers a handler that runs when the object is deleted. Unless the handler is `optional`, a finalizer keeps the
   * object until the handler has succeeded.
   *
   * @example
   * operator.on.delete(Database, 'teardown', ({ name }) => cloud.deleteServer(name))
   */
  delete<Ref extends HandlerResource, const Field extends MaybeField<Ref> = undefined>(
    resource: Ref,
    idOrOptions: string | DeleteOptions<Ref, Field, Memo>,
    handler: (context: DeleteContext<Ref, Watched<Ref, Field>, Memo>) => unknown,
  ): void
  /**
   * Registers a handler that runs once per object whenever a replica starts or takes over from another. The handler
   * runs only for objects whose creation the operator had handled, or begun to handle, before then.
   *
   * @example
   * operator.on.resume(Database, 'reconnect', ({ name, status }) => pools.open(name, status.host))
   */
  resume<Ref extends HandlerResource, const Field extends MaybeField<Ref> = undefined>(
    resource: Ref,
    idOrOptions: string | ResumeOptions<Ref, Field, Memo>,
    handler: (context: ResumeContext<Ref, Watched<Ref, Field>, Memo>) => unknown,
  ): void
  /**
   * Registers a level-triggered handler, like a reconciler in controller-runtime. The handler runs when the operator
   * starts, and whenever the object or anything in `watches` changes. It receives the current state, and no diff.
   *
   * @example
   * operator.on.reconcile(Site, { id: 'dns', condition: 'Ready', resync: '10m' }, ({ spec }) => dns.ensure(spec.host))
   */
  reconcile<
    Ref extends HandlerResource,
    const Field extends MaybeField<Ref> = undefined,
    const Related extends readonly unknown[] = [],
  >(
    resource: Ref,
    idOrOptions: string | LevelOptions<Ref, Field, Memo, Related>,
    handler: (context: LevelContext<Ref, Memo>) => unknown,
  ): void
  /**
   * Registers a handler that runs like a `reconcile` handler, and returns its part of the object's status. Keelson
   * writes the status only if it has changed.
   *
   * @example
   * operator.on.status(Site, 'url', ({ spec }) => ({ status: { url: `https://${spec.host}` } }))
   */
  status<
    Ref extends HandlerResource,
    const Field extends MaybeField<Ref> = undefined,
    const Related extends readonly unknown[] = [],
    const Result extends AnyStatusResult<Ref> = MaybePromise<StatusResult<Ref> | undefined>,
  >(
    this: NoInfer<StatusCheck<Result, StatusResult<Ref>, AnyStatusResult<Ref>, Ref>>,
    resource: Ref,
    idOrOptions: string | LevelOptions<Ref, Field, Memo, Related>,
    handler: (context: LevelContext<Ref, Memo>) => Result,
  ): void
  /**
   * Registers a handler that runs like a `status` handler, and also returns the child objects that should exist.
   * Keelson applies and watches the children, repairs them when they drift, and prunes those that are no longer
   * returned.
   *
   * @example
   * operator.on.generate(Site, 'settings', ({ name, spec }) => ({
   *   children: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { host: spec.host } }],
   * }))
   */
  generate<
    Ref extends HandlerResource,
    const Field extends MaybeField<Ref> = undefined,
    const Related extends readonly unknown[] = [],
    const Result extends AnyGenerated<Ref> = MaybePromise<Generated<Ref> | undefined>,
  >(
    this: NoInfer<StatusCheck<Result, Generated<Ref>, AnyGenerated<Ref>, Ref>>,
    resource: Ref,
    idOrOptions: string | GenerateOptions<Ref, Field, Memo, Related>,
    handler: (context: GenerateContext<Ref, Memo>) => Result,
  ): void
  /**
   * Registers a handler that runs on a schedule for each object. A timer never runs at the same time as the object's
   * create, update, field, delete or resume handlers.
   *
   * @example
   * operator.on.timer(Database, { id: 'backup', interval: '1d', durable: true }, ({ name }) => cloud.backUp(name))
   */
  timer<Ref extends HandlerResource, const Field extends MaybeField<Ref> = undefined>(
    resource: Ref,
    idOrOptions: string | TimerOptions<Ref, Field, Memo>,
    handler: (context: TimerContext<Ref, Memo>) => unknown,
  ): void
  /**
   * Registers a long-running task for each object. If the task throws, Keelson starts it again after the backoff.
   *
   * @example
   * operator.on.daemon(Database, 'ping', async ({ status, sleep }) => {
   *   while (await sleep('5s')) await ping(status.host)
   * })
   */
  daemon<Ref extends HandlerResource, const Field extends MaybeField<Ref> = undefined>(
    resource: Ref,
    idOrOptions: string | DaemonOptions<Ref, Field, Memo>,
    handler: (context: DaemonContext<Ref, Memo>) => unknown,
  ): void
  /**
   * Registers a handler that runs for every watch event, in order for each object. Keelson stores no progress for the
   * handler, and does not retry it.
   *
   * @example
   * operator.on.event('v1/pods', 'log', ({ type, name, logger }) => logger.info(`${type} ${name}`))
   */
  event<Ref extends HandlerResource, const Field extends MaybeField<Ref> = undefined>(
    resource: Ref,
    idOrOptions: string | EventOptions<Ref, Field, Memo>,
    handler: (context: EventContext<Ref, Memo>) => unknown,
  ): void
  /**
   * Registers a validating admission webhook. The API server calls the handler before it stores a change. To deny the
   * request, throw an `AdmissionError`. Any other error denies the request too.
   *
   * @example
   * operator.on.validate(Database, { id: 'grow', field: 'spec.sizeGb', operations: ['UPDATE'] }, (change) => {
   *   if (change.after < change.before) throw new AdmissionError('a database cannot shrink')
   * })
   */
  validate<
    Ref extends HandlerResource,
    const Field extends MaybeField<Ref> = undefined,
    Op extends Operation = UsualOperation,
  >(
    resource: Ref,
    idOrOptions: string | AdmissionOptions<Ref, Field, Memo, Op>,
    handler: (context: ValidateContext<Ref, Field, Memo, Op>) => unknown,
  ): void
  /**
   * Registers a mutating admission webhook. The handler edits the object through `patch`, before the API server
   * validates and stores the object.
   *
   * @example
   * operator.on.mutate(Database, { id: 'owner', operations: ['CREATE'] }, ({ userInfo, patch }) =>
   *   patch.merge({ metadata: { annotations: { 'example.com/owner': userInfo.username } } }))
   */
  mutate<
    Ref extends HandlerResource,
    const Field extends MaybeField<Ref> = undefined,
    Op extends Operation = UsualOperation,
  >(
    resource: Ref,
    idOrOptions: string | AdmissionOptions<Ref, Field, Memo, Op>,
    handler: (context: MutateContext<Ref, Field, Memo, Op>) => unknown,
  ): void
  /**
   * Registers a conversion webhook. `hub` is the version that the API server stores. Each of the `spokes` is another
   * version, with the functions that convert it to and from the hub.
   *
   * @example
   * operator.on.convert(DatabaseV2, [{
   *   resource: DatabaseV1,
   *   toHub: ({ spec }) => ({ spec: { disk: { sizeGb: spec.sizeGb } } }),
   *   fromHub: ({ spec }) => ({ spec: { sizeGb: spec.disk.sizeGb } }),
   * }])
   */
  convert<Hub extends TypedResource, const Versions extends readonly TypedResource[]>(
    hub: Hub,
    spokes: { readonly [At in keyof Versions]: Spoke<NoInfer<Hub>, Versions[At]> },
  ): void
  /**
   * Registers a handler that runs when the operator starts, before its first request to the API server. If the handler
   * fails permanently, the operator does not start.
   *
   * @example
   * operator.on.startup('pool', () => pool.connect())
   */
  startup(idOrOptions: string | ActivityOptions, handler: (context: ActivityContext<Memo>) => unknown): void
  /**
   * Registers a handler that runs at shutdown, after everything else has stopped. `errors` defaults to `permanent`, so
   * an ordinary error is not retried.
   *
   * @example
   * operator.on.cleanup('pool', () => pool.end())
   */
  cleanup(idOrOptions: string | ActivityOptions, handler: (context: ActivityContext<Memo>) => unknown): void
  /**
   * Registers a health check that runs for each request to /healthz. The response shows what the handler returns. If
   * the handler throws or exceeds its `timeout` (default: 800 ms), /healthz reports a failure.
   *
   * @example
   * operator.on.probe('pool', () => ({ idle: pool.idleCount }))
   */
  probe(
    idOrOptions: string | { readonly id: string; readonly timeout?: Duration },
    handler: (context: ProbeContext<Memo>) => unknown,
  ): void
  /**
   * Registers a handler that supplies credentials for the API server. The handler runs at the start, and whenever the
   * credentials expire or are rejected. Of several login handlers, the first that returns credentials wins. With
   * any failure option, a handler that throws is retried, within the client's `loginTimeout`.
   *
   * @example
   * operator.on.login('vault', async () => ({ token: await vault.token() }))
   */
  login(
    idOrOptions: string | ActivityOptions,
    handler: (context: LoginContext<Memo>) => Login | undefined | Promise<Login | undefined>,
  ): void
}
