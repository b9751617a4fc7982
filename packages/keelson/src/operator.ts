import { ConfigError, isTypedResource, type TypedResource } from '@keelson/contracts'
import {
  type Internals,
  INTERNALS,
  type Operator,
  type OperatorOptions,
  type Settings,
  settingsOf,
} from '@keelson/operator'
import {
  type AnyMemo,
  createRegistry,
  type Handler,
  type HandlerResource,
  type Middleware,
  ofKind,
  type On,
} from '@keelson/registry'
import {
  createIndexStore,
  healthOf,
  type IndexStore,
  type Manager,
  type RunnerParts,
  startManager,
} from '@keelson/runner'
import { keepingInStatus } from '@keelson/schema'
import { type Admission, createAdmission } from './wiring/admission.ts'
import { ownProcess } from './wiring/process.ts'
import { catchStrayRejections } from './wiring/rejections.ts'
import { wire } from './wiring/runner-parts.ts'

/**
 * Creates an operator to register handlers on. Nothing connects until it is started.
 *
 * @example
 * const operator = createOperator({ name: 'databases.example.com' })
 * operator.on.create(Database, 'provision', ({ name }) => cloud.createServer(name))
 * await operator.run()
 */
export function createOperator<Memo extends object = AnyMemo>(declared: OperatorOptions<Memo>): Operator<Memo> {
  const { name, memo, migrate } = settingsOf(declared).config
  const options = { ...declared, memo }
  const indexes = new Map<Handler, IndexStore>()
  const registry = createRegistry()
  let current:
    | { manager: Manager; admission: Admission; ended: PromiseWithResolvers<void>; stopCatching: () => Promise<void> }
    | undefined

  function begin(settings: Settings): NonNullable<typeof current> {
    if (current) throw new ConfigError(`The operator ${name} is running already. Start it only once, or stop it first.`)
    registry.seal()
    const admission = createAdmission(settings, registry, { willOpen: true })
    const begun = {
      manager: startManager(wire(settings, registry, indexes, admission)),
      admission,
      ended: Promise.withResolvers<void>(),
      stopCatching: catchStrayRejections(settings.config.logger),
    }
    begun.manager.started.catch(() => ((current = undefined), begun.stopCatching()))
    return (current = begun)
  }

  const idleAdmission = (settings: Settings): Admission => createAdmission(settings, registry, { willOpen: false })
  const internals: Internals = {
    registry,
    indexes,
    settings: (overrides) => settingsOf(options, overrides),
    wire(overrides): RunnerParts {
      const settings = settingsOf(options, overrides)
      return wire(settings, registry, indexes, idleAdmission(settings))
    },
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
      const children = ofKind(registry.handlers, 'generate').flatMap(({ kinds = [] }) => kinds.filter(isTypedResource))
      return [...new Set([...versions, ...handled, ...children])].map((resource) =>
        keepingInStatus(resource, migrate?.statusFields ?? []),
      )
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
      await stopping?.stopCatching()
      if (current === stopping) current = undefined
    },
    review: (...request) => (current?.admission ?? idleAdmission(settingsOf(options))).review(...request),
    enqueue: (resource, ref) => current?.manager.enqueue(resource, ref),
    health: () => current?.manager.health() ?? healthOf({ phase: 'stopped' }),
  }
  return Object.assign(operator, { [INTERNALS]: internals })
}
