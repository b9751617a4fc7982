import { type CacheOptions, checkCacheOptions } from '@keelson/cache'
import type { ClientOptions } from '@keelson/client'
import {
  checkCount,
  checkOptions,
  type Clock,
  ConfigError,
  type Duration,
  type Logger,
  parseDuration,
  systemClock,
} from '@keelson/contracts'
import { createLogger, type LoggingOptions } from '@keelson/telemetry'

/** What may also be given to `start()` and `run()`, and there takes precedence. */
export interface RunOptions
  extends Pick<ClientOptions, 'kubeconfig' | 'context'>, Pick<CacheOptions, 'watching' | 'clock'> {
  /** Names or patterns, such as `['shop', 'team-*']`. Default: `'all'`, the whole cluster. */
  readonly namespaces?: CacheOptions['namespaces'] | 'all'
  /** States that this is the only replica. There is no leader election yet, so it cannot be false. */
  readonly standalone?: boolean
  /** How many objects are worked on at once. Default: 16. */
  readonly concurrency?: number
  readonly logging?: LoggingOptions
  /** How long a stop waits for running handlers. Default: 25 s. */
  readonly shutdownGrace?: Duration
  readonly client?: Pick<ClientOptions, (typeof CLIENT_OPTIONS)[number]>
}

export interface OperatorOptions extends RunOptions {
  /** A DNS name, such as `databases.example.com`. It prefixes the finalizer and the stored state, so never change it. */
  readonly name: string
}

export interface Settings {
  readonly name: string
  readonly concurrency: number
  readonly shutdownGrace: number
  readonly clock: Clock
  readonly logger: Logger
  readonly client: ClientOptions
  readonly cache: CacheOptions
}

const CLIENT_OPTIONS = [
  'timeout',
  'loginTimeout',
  'pingInterval',
  'rateLimit',
  'limits',
  'discoveryCache',
  'serviceAccountDir',
] as const
const RUN_OPTIONS: readonly (keyof RunOptions)[] = [
  'kubeconfig',
  'context',
  'namespaces',
  'standalone',
  'concurrency',
  'logging',
  'shutdownGrace',
  'watching',
  'client',
  'clock',
]
const DNS_NAME = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/

export function settingsOf(declared: OperatorOptions, overrides: RunOptions = {}): Settings {
  checkOptions(declared, ['name', ...RUN_OPTIONS], 'createOperator')
  checkOptions(overrides, RUN_OPTIONS, 'start or run')
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)) as RunOptions
  const { name, namespaces, watching, kubeconfig, context, ...options } = { ...declared, ...given }
  const { concurrency = 16, clock = systemClock, client = {} } = options

  if (typeof name !== 'string' || !DNS_NAME.test(name)) {
    throw new ConfigError(
      `The operator's name is ${JSON.stringify(name)}. Use a lower-case DNS name such as 'databases.example.com'.`,
    )
  }
  if (options.standalone === false) {
    throw new ConfigError(
      "'standalone' is false, but this release cannot elect a leader. Run one replica, and leave the option out.",
    )
  }
  checkCount(concurrency, 1, "The operator's concurrency")
  checkOptions(client, CLIENT_OPTIONS, "the operator's client options")
  const logger = createLogger(options.logging ?? {}, clock)
  const cache = { namespaces: namespaces === 'all' ? undefined : namespaces, watching, logger, clock }
  checkCacheOptions(cache)
  const shutdownGrace = parseDuration(options.shutdownGrace ?? '25s', 'shutdownGrace')
  return {
    name,
    concurrency,
    shutdownGrace,
    clock,
    logger,
    cache,
    client: { ...client, kubeconfig, context, logger, clock },
  }
}
