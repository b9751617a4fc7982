import { createClient } from '@keelson/client'
import {
  checkChoice,
  checkOptions,
  type Client,
  ConfigError,
  type Duration,
  formatDuration,
  KeelsonError,
  parseDuration,
  sleep,
  systemClock,
} from '@keelson/contracts'
import { type ControlPlaneInfo, type FaultProxy, startControlPlane, startFaultProxy } from '@keelson/control-plane'
import { installCrds, internalsOf, isName, type Operator, type RunOptions } from '@keelson/operator'
import type { Middleware } from '@keelson/registry'
import { pendingIn } from '@keelson/runner'
import { createAccount, createWebhookConfigurations } from './account.ts'
import { confineLogins } from './logins.ts'
import { loggerInto, type LogLine } from './logs.ts'
import { crdsIn, installManifests, type ManifestSource } from './manifests.ts'
import { movingClock } from './moving-clock.ts'
import { untilWebhooksApply } from './webhooks.ts'
import { NO_WORKLOADS, runWorkloads, type WorkloadControls } from './workloads/run.ts'

/** The options of `testOperator`. The operator's run options are among them. */
export interface TestOptions extends Omit<RunOptions, 'kubeconfig' | 'context'> {
  /**
   * An existing control plane, which several tests can share. Default: a new control plane, which stops with the test.
   */
  readonly plane?: ControlPlaneInfo
  /** Other people's CRDs that the operator needs, as manifests or as the paths of YAML files. Default: none. */
  readonly crds?: readonly ManifestSource[]
  /** Runs the operator with only the rights that `keelson manifests` grants it. Default: false, as an administrator. */
  readonly rbac?: boolean
  /** With `'ready'`, Deployments, StatefulSets and Jobs succeed, although no Pod runs. Default: they never do. */
  readonly workloads?: 'ready'
}

/** One call of a handler in a `testOperator`, and how it ended. */
export interface RecordedCall {
  readonly kind: string
  readonly id: string
  readonly name: string
  readonly namespace: string | undefined
  readonly outcome: 'running' | 'returned' | 'threw'
  readonly error?: unknown
}

/** An operator that runs against a local control plane, as `testOperator` returns it. */
export interface TestOperator extends AsyncDisposable {
  /** A client with administrator rights. Its requests bypass `proxy`, so injected faults do not affect them. */
  readonly client: Client
  /** The proxy between the operator and the API server. Use it to inject faults. */
  readonly proxy: FaultProxy
  /** The address and the administrator's kubeconfig of the control plane. */
  readonly plane: ControlPlaneInfo
  /** The handler calls so far, in the order in which they began. */
  readonly calls: readonly RecordedCall[]
  /** All that the operator has logged so far. */
  readonly logs: readonly LogLine[]
  /**
   * Resolves once the operator has seen every write so far, and no handler is running or waiting for a retry. With
   * `retries: false`, a handler that waits for a retry counts as settled. This does not wait for timers, daemons or
   * requeues.
   *
   * After `timeout` (default: 20 s), rejects with an error that lists what is still pending.
   */
  readonly settled: (options?: { readonly retries?: boolean; readonly timeout?: Duration }) => Promise<void>
  /**
   * Moves the operator's clock forward in one jump, so that the timers, retries and waits in that time fall due. It waits
   * until the operator has dealt with them. The API server's clock stays as it is.
   *
   * @example
   * await cluster.advance('31d')
   */
  readonly advance: (duration: Duration) => Promise<void>
  /** Lets a workload fail. This needs the option `workloads: 'ready'`. */
  readonly workloads: WorkloadControls
  /** Stops the operator, runs `meanwhile`, and starts it again. */
  readonly restart: (meanwhile?: () => unknown) => Promise<void>
  /** Stops the operator, and the control plane unless you passed your own. `await using` calls this. */
  readonly stop: () => Promise<void>
}

/** Signs for an operator that has `signing` and no key. It is always the same, so that the state outlasts a restart. */
const TEST_KEY = 'a-key-for-tests-only'

type Tested = Pick<Operator, 'resources' | 'start' | 'stop' | 'health'>

/**
 * Runs an operator on a real local control plane, with its CRDs installed. Your kubeconfig is never used or changed.
 *
 * @example
 * await using test = await testOperator(operator)
 * await test.client.resource(Database).create({ metadata: { name: 'db', namespace: 'default' }, spec: { sizeGb: 1 } })
 * await test.settled()
 */
export async function testOperator(
  operator: Tested,
  { plane: shared, crds = [], rbac = false, workloads: mode, ...overrides }: TestOptions = {},
): Promise<TestOperator> {
  const { registry, manager, settings } = internalsOf(operator)
  const { config, cache, webhooks, monitoring, wantsSigning } = settings(overrides)
  checkChoice(mode, ['ready'], "'workloads' of testOperator")
  if (typeof rbac !== 'boolean') throw new ConfigError("'rbac' of testOperator must be true or false.")
  if (manager()) throw new KeelsonError('The operator is running already. Stop the test that runs it first.')
  const foreignCrds = await crdsIn(crds)
  const clock = movingClock(config.clock)
  if (webhooks && webhooks.url !== undefined)
    throw new KeelsonError(
      "A test cannot be reached at the operator's webhooks.url. Take it out of the file, and pass it as --webhook-url.",
    )
  await using stack = new AsyncDisposableStack()
  const plane = shared ?? stack.adopt(await startControlPlane(), (own) => own.stop()).info
  const [calls, logs]: [RecordedCall[], LogLine[]] = [[], []]
  const client = stack.adopt(await createClient({ kubeconfig: plane.kubeconfig }), (own) => own.close())
  stack.defer(registry.observe(recordingInto(calls)))

  const options: RunOptions = {
    standalone: !config.migrate?.peering && overrides.shards === undefined && overrides.peering === undefined,
    logging: { logger: loggerInto(logs) },
    shutdownGrace: '5s',
    watching: { maxBackoff: '200ms' },
    ...overrides,
    clock,
    ...(wantsSigning && !config.signer && { signing: { ...overrides.signing, keys: TEST_KEY } }),
    monitoring: { ...(monitoring.port !== undefined && { address: '127.0.0.1', port: 0 }), ...overrides.monitoring },
    webhooks: webhooks &&
      overrides.webhooks !== false && {
        host: '127.0.0.1',
        port: 0,
        managed: webhooks.managed || true,
        persistent: false,
        ...overrides.webhooks,
      },
  }

  await installManifests(client, foreignCrds)
  await installCrds(client, operator.resources)
  const token = rbac ? await createAccount(client, { settings: settings(options), registry }, stack) : plane.token
  const proxy = stack.adopt(await startFaultProxy({ ...plane, token }), (own) => own.stop())
  stack.defer(confineLogins(registry.logins, [plane.server, proxy.server]))
  const namespaces = cache.namespaces?.every(isName) ? cache.namespaces : undefined
  const workloads = mode && stack.use(runWorkloads(client, { namespaces, hasControllers: plane.hasControllerManager }))

  async function start(): Promise<void> {
    if (rbac) await createWebhookConfigurations(client, { settings: settings(options), registry })
    await operator.start({ ...options, kubeconfig: proxy.kubeconfig })
    if (operator.health().webhooks) await untilWebhooksApply(client)
  }

  stack.defer(() => operator.stop())
  await start()
  const owned = stack.move()
  const stop = (): Promise<void> => owned.disposeAsync()

  async function settled(wanted: Parameters<TestOperator['settled']>[0] = {}): Promise<void> {
    checkOptions(wanted, ['retries', 'timeout'], 'settled')
    const { retries = true } = wanted
    const timeout = parseDuration(wanted.timeout ?? '20s', 'The timeout of settled')
    const deadline = Date.now() + timeout
    // Require two idle checks in a row, because a write can land after a check has listed the objects.
    for (let quiet = 0; quiet < 2; await sleep(systemClock, 10)) {
      const running = manager()
      if (!running) throw new KeelsonError('The operator is not running, so it cannot settle.')
      const pending = [...((await workloads?.pending()) ?? []), ...(await pendingIn(running, client, { retries }))]
      quiet = pending.length > 0 ? 0 : quiet + 1
      if (quiet === 0 && Date.now() > deadline)
        throw new KeelsonError(
          `The operator has not settled within ${formatDuration(timeout)}: ${[...new Set(pending)].slice(0, 10).join('; ')}`,
        )
    }
  }

  return {
    client,
    proxy,
    plane,
    calls,
    logs,
    stop,
    [Symbol.asyncDispose]: stop,
    async restart(meanwhile): Promise<void> {
      await operator.stop()
      await meanwhile?.()
      await start()
    },
    settled,
    workloads: workloads ?? NO_WORKLOADS,
    async advance(duration): Promise<void> {
      const ms = parseDuration(duration, 'The duration of advance')
      // A call that is still running would time out.
      if (manager()) await settled({ retries: false })
      // A durable timer goes by the creationTimestamp, which must tell an object from before the jump from one after it.
      if (registry.handlers.some((handler) => handler.kind === 'timer' && handler.durable)) await untilNextSecond()
      clock.advance(ms)
      if (manager()) await settled({ retries: false })
    },
  }
}

async function untilNextSecond(): Promise<void> {
  const next = (Math.floor(Date.now() / 1000) + 1) * 1000
  while (Date.now() < next) await sleep(systemClock, next - Date.now())
}

function recordingInto(calls: RecordedCall[]): Middleware {
  return async ({ kind, id, context: { name, namespace } }, next) => {
    const call: RecordedCall = { kind, id, name, namespace, outcome: 'running' }
    calls.push(call)
    await next().then(
      () => Object.assign(call, { outcome: 'returned' }),
      (error: unknown) => {
        Object.assign(call, { outcome: 'threw', error })
        throw error
      },
    )
  }
}
