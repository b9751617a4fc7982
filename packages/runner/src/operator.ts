import { ConfigError, isTypedResource, type ResourceRef, type TypedResource } from '@keelson/contracts'
import {
  type AnyMemo,
  createRegistry,
  type DeclareIndex,
  type Handler,
  type HandlerResource,
  type Middleware,
  type ObjectRef,
  ofKind,
  type On,
} from '@keelson/registry'
import type { Caller, Review } from '@keelson/webhooks'
import { createAdmission } from './admission.ts'
import { INTERNALS, type Internals } from './internals.ts'
import { type Health, healthOf } from './manager/health.ts'
import { startManager, type Manager } from './manager/manager.ts'
import { createIndexStore, type IndexStore } from './model/index-store.ts'
import { type OperatorOptions, type RunOptions, type Settings, settingsOf } from './options.ts'
import { ownProcess } from './process.ts'

export interface Operator<Memo = AnyMemo> {
  readonly name: string
  readonly on: On<Memo>
  readonly index: DeclareIndex<Memo>
  /**
   * Wraps every call of a handler on an object. The first to be added is the outermost.
   *
   * @example
   * operator.use(({ id, context }, next) => tracer.startActiveSpan(id, (span) => next().finally(() => span.end())))
   */
  use(middleware: Middleware<Memo>): void
  /** What startup and cleanup handlers get. Each object gets a shallow copy when it is first seen. */
  readonly memo: Memo
  /** The typed resources that have handlers, or are children. Of a kind with several versions, the hub comes first. */
  readonly resources: readonly TypedResource[]
  /**
   * Runs until SIGTERM or SIGINT, and owns the process: it exits with 1 if the operator cannot start or leaves work
   * unfinished, and at once on a second signal.
   */
  run(options?: RunOptions): Promise<void>
  /**
   * Starts the operator inside your own program. Resolves once each watch is running or has logged why it is not:
   * a missing CRD or permission is waited for, as `health()` shows.
   */
  start(options?: RunOptions): Promise<void>
  /** Aborts the handlers' signals, waits for them up to the grace period, stores what they finished, and disconnects. */
  stop(): Promise<void>
  health(): Health
  /**
   * Answers an AdmissionReview or a ConversionReview, as the built-in server does. It needs no cluster unless a handler does.
   * Rejects with a `ReviewError` if the path or the review is not understood.
   *
   * @example
   * const { response } = await operator.review('/validate/grow', review)
   */
  review(path: string, review: unknown, caller?: Caller): Promise<Review>
  /** Calls an object's reconcile, status and generate handlers soon. It does nothing unless this replica is in charge of the object. */
  enqueue(resource: ResourceRef<unknown>, ref: ObjectRef): void
}

/**
 * An operator to register handlers on. Nothing connects until it is started.
 *
 * @example
 * const operator = createOperator({ name: 'databases.example.com' })
 * operator.on.create(Database, 'provision', ({ name }) => cloud.createServer(name))
 * await operator.run()
 */
export function createOperator<Memo extends object = AnyMemo>(declared: OperatorOptions<Memo>): Operator<Memo> {
  const { name, memo } = settingsOf(declared).config
  const options = { ...declared, memo }
  const indexes = new Map<Handler, IndexStore>()
  const registry = createRegistry()
  let current: { manager: Manager; ended: PromiseWithResolvers<void> } | undefined

  function begin(settings: Settings): NonNullable<typeof current> {
    if (current) throw new ConfigError(`The operator ${name} is running already. Start it only once, or stop it first.`)
    registry.seal()
    const begun = { manager: startManager(settings, registry, indexes), ended: Promise.withResolvers<void>() }
    begun.manager.started.catch(() => (current = undefined))
    return (current = begun)
  }

  const internals: Internals = {
    registry,
    indexes,
    settings: (overrides) => settingsOf(options, overrides),
    manager: () => current?.manager,
  }
  const operator: Operator<Memo> = {
    name,
    memo: memo as Memo,
    on: registry.on as On<Memo>,
    use: (middleware) => registry.use(middleware as Middleware),
    index(resource: HandlerResource, idOrOptions: unknown, entriesOf: unknown): never {
      const handler = registry.add('index', resource, idOrOptions, entriesOf)
      const store = createIndexStore(handler.id)
      indexes.set(handler, store)
      return store.view as never
    },
    get resources(): TypedResource[] {
      const versions = registry.conversions.flatMap(({ hub, spokes }) => [
        hub,
        ...spokes.map(({ resource }) => resource),
      ])
      const handled = [...registry.handlers, ...registry.admissions].flatMap(({ typed }) => typed ?? [])
      const children = ofKind(registry.handlers, 'generate').flatMap(({ childKinds = [] }) =>
        childKinds.filter(isTypedResource),
      )
      return [...new Set([...versions, ...handled, ...children])]
    },
    async run(overrides): Promise<void> {
      const { manager, ended } = begin(settingsOf(options, overrides))
      await ownProcess(manager, ended.promise)
    },
    start: async (overrides) => begin(settingsOf(options, overrides)).manager.started,
    async stop(): Promise<void> {
      const stopping = current
      stopping?.ended.resolve()
      await stopping?.manager.stop()
      if (current === stopping) current = undefined
    },
    review: (...request) =>
      (current?.manager ?? createAdmission(settingsOf(options), registry, { willOpen: false })).review(...request),
    enqueue: (resource, ref) => current?.manager.enqueue(resource, ref),
    health: () => current?.manager.health() ?? healthOf({ phase: 'stopped' }),
  }
  return Object.assign(operator, { [INTERNALS]: internals })
}
