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
import type {
  AdmissionOptions,
  MutateContext,
  Operation,
  Spoke,
  UsualOperation,
  ValidateContext,
} from './webhook-types.ts'

type MaybePromise<Value> = Value | Promise<Value>
export type MaybeField<Ref> = FieldOf<BodyOf<Ref>> | undefined

export interface On<Memo = AnyMemo> {
  /**
   * Runs until it has succeeded once for each object, including those that existed before the operator.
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
   * Runs after creation, when the object, or one field of it, differs from what this handler last saw.
   *
   * @example
   * operator.on.update(Database, { id: 'resize', field: 'spec.sizeGb' }, ({ name, after }) => cloud.resize(name, after))
   */
  update<Ref extends HandlerResource, const Field extends MaybeField<Ref> = undefined>(
    resource: Ref,
    idOrOptions: string | UpdateOptions<Ref, Field, Memo>,
    handler: (context: UpdateContext<Ref, Watched<Ref, Field>, Memo>) => unknown,
  ): void
  /**
   * As `update`, but also runs for the value that the object was created with.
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
   * Runs when the object is deleted. A finalizer holds the object until it has succeeded.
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
   * Runs once each time that a replica starts or takes over, for the objects that it had created before.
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
   * Runs at the start, and whenever the object or anything that it `watches` changes. It is told no diff.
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
   * As `reconcile`, and returns its part of the status, which is written only if it differs.
   *
   * @example
   * operator.on.status(Site, 'url', ({ spec }) => ({ status: { url: `https://${spec.host}` } }))
   */
  status<
    Ref extends HandlerResource,
    const Field extends MaybeField<Ref> = undefined,
    const Related extends readonly unknown[] = [],
  >(
    resource: Ref,
    idOrOptions: string | LevelOptions<Ref, Field, Memo, Related>,
    handler: (context: LevelContext<Ref, Memo>) => MaybePromise<StatusResult<NoInfer<Ref>> | undefined>,
  ): void
  /**
   * As `status`, and returns the children that should exist. They are applied, watched, repaired and pruned.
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
  >(
    resource: Ref,
    idOrOptions: string | GenerateOptions<Ref, Field, Memo, Related>,
    handler: (context: GenerateContext<Ref, Memo>) => MaybePromise<Generated<NoInfer<Ref>> | undefined>,
  ): void
  /**
   * Runs on a schedule for each object, never beside its change handlers.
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
   * Runs one long task for each object, and starts it again when it throws.
   *
   * @example
   * operator.on.daemon(Database, 'ping', async ({ status, sleep }) => { while (await sleep('5s')) await ping(status.host) })
   */
  daemon<Ref extends HandlerResource, const Field extends MaybeField<Ref> = undefined>(
    resource: Ref,
    idOrOptions: string | DaemonOptions<Ref, Field, Memo>,
    handler: (context: DaemonContext<Ref, Memo>) => unknown,
  ): void
  /**
   * Runs for every event of the watch, in order. It stores nothing, and is not retried.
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
   * Is asked by the API server before it stores a change, and denies that by throwing.
   *
   * @example
   * operator.on.validate(Database, { id: 'grow', field: 'spec.sizeGb', operations: ['UPDATE'] }, ({ before, after }) => {
   *   if (after < before) throw new AdmissionError('a database cannot shrink')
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
   * Edits an object before it is validated and stored.
   *
   * @example
   * operator.on.mutate(Database, { id: 'owner', operations: ['CREATE'] }, ({ userInfo, patch }) =>
   *   patch.merge({ metadata: { annotations: { 'example.com/owner': userInfo.username } } }))
   */
  mutate<
    Ref extends HandlerResource,
    const Field extends MaybeField<Ref> = undefined,
    Op extends Exclude<Operation, 'DELETE'> = UsualOperation,
  >(
    resource: Ref,
    idOrOptions: string | AdmissionOptions<Ref, Field, Memo, Op>,
    handler: (context: MutateContext<Ref, Field, Memo, Op>) => unknown,
  ): void
  /**
   * Converts between the versions of a resource, by way of the hub, which is the one that is stored.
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
   * Runs before the first request. If it fails for good, the operator does not start.
   *
   * @example
   * operator.on.startup('pool', () => pool.connect())
   */
  startup(idOrOptions: string | ActivityOptions, handler: (context: ActivityContext<Memo>) => unknown): void
  /**
   * Runs when all else has stopped. Here `errors` defaults to `permanent`.
   *
   * @example
   * operator.on.cleanup('pool', () => pool.end())
   */
  cleanup(idOrOptions: string | ActivityOptions, handler: (context: ActivityContext<Memo>) => unknown): void
  /**
   * Runs for each request to /healthz, which shows what it returns. If it throws or times out (by default after 800 ms), that fails.
   *
   * @example
   * operator.on.probe('pool', () => ({ idle: pool.idleCount }))
   */
  probe(
    idOrOptions: string | { readonly id: string; readonly timeout?: Duration },
    handler: (context: ProbeContext<Memo>) => unknown,
  ): void
  /**
   * Supplies credentials, at the start and whenever they expire or are refused. The first handler to return some wins.
   *
   * @example
   * operator.on.login('vault', async () => ({ token: await vault.token() }))
   */
  login(
    idOrOptions: string | { readonly id: string },
    handler: (context: LoginContext<Memo>) => Login | undefined | Promise<Login | undefined>,
  ): void
}
