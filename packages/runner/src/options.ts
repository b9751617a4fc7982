import { type CacheOptions, checkCacheOptions } from '@keelson/cache'
import { type Lifecycle, LIFECYCLES, type Predecessor } from '@keelson/causation'
import type { ClientOptions } from '@keelson/client'
import {
  checkChoice,
  checkCount,
  checkOptions,
  ConfigError,
  type Duration,
  type LogLevel,
  parseDuration,
  systemClock,
} from '@keelson/contracts'
import { annotationStorage, statusStorage, type StorageFactory } from '@keelson/progress'
import type { AnyMemo } from '@keelson/registry'
import { createLogger, type LoggingOptions } from '@keelson/telemetry'
import type { Conduct } from './runtime.ts'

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
  /** False posts no Kubernetes Events. With `fromLogs`, handlers' log lines from that level up are posted too. */
  readonly events?: boolean | { readonly fromLogs?: LogLevel }
  /** How long a stop waits for running handlers. Default: 25 s. */
  readonly shutdownGrace?: Duration
  readonly client?: Pick<ClientOptions, (typeof CLIENT_OPTIONS)[number]>
}

export interface OperatorOptions<Memo extends object = object> extends RunOptions {
  /** A DNS name, such as `databases.example.com`. It prefixes the finalizer and the stored state, so never change it. */
  readonly name: string
  /** What handlers find in `memo` at first. Its type becomes theirs. */
  readonly memo?: Memo
  /** Which of an object's due handlers is called next. Default: `all-at-once`. */
  readonly lifecycle?: Lifecycle
  /** Where the state is kept on each object. Default: `annotation`. */
  readonly storage?: 'annotation' | 'status' | StorageFactory
  /** A secret of at least 16 characters, without which nobody can test guesses against the digests in the state. */
  readonly digestKey?: string
  /** For an object from a backup: `adopt` skips the create handlers that had succeeded there. Default: `create`. */
  readonly onRestore?: 'create' | 'adopt'
  /** An operator to take over from, such as `fromKopf()` of `keelson/kopf`. */
  readonly migrate?: Predecessor
}

export interface Settings {
  readonly conduct: Conduct
  readonly concurrency: number
  readonly shutdownGrace: number
  readonly postsEvents: boolean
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
  'events',
  'shutdownGrace',
  'watching',
  'client',
  'clock',
]
const FIXED_OPTIONS = ['name', 'memo', 'lifecycle', 'storage', 'digestKey', 'onRestore', 'migrate']
const STORAGES = { annotation: annotationStorage, status: statusStorage }
const DNS_NAME = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/

export function settingsOf(declared: OperatorOptions, overrides: RunOptions = {}): Settings {
  checkOptions(declared, [...FIXED_OPTIONS, ...RUN_OPTIONS], 'createOperator')
  checkOptions(overrides, RUN_OPTIONS, 'start or run')
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)) as RunOptions
  const { name, namespaces, watching, kubeconfig, context, ...options } = { ...declared, ...given }
  const { concurrency = 16, clock = systemClock, client = {}, events = true } = options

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
  if (typeof events !== 'boolean') checkOptions(events, ['fromLogs'], 'events')
  const eventsFromLogs = typeof events === 'boolean' ? undefined : events.fromLogs
  checkChoice(eventsFromLogs, ['debug', 'info', 'warn', 'error'], 'events.fromLogs')
  const logger = createLogger(options.logging ?? {}, clock)
  const cache = { namespaces: namespaces === 'all' ? undefined : namespaces, watching, logger, clock }
  checkCacheOptions(cache)
  const shutdownGrace = parseDuration(options.shutdownGrace ?? '25s', 'shutdownGrace')
  return {
    conduct: { ...handlingOf(declared), name, clock, logger, eventsFromLogs },
    concurrency,
    shutdownGrace,
    postsEvents: events !== false,
    cache,
    client: { ...client, kubeconfig, context, logger, clock },
  }
}

function handlingOf(options: OperatorOptions): Omit<Conduct, 'name' | 'clock' | 'logger' | 'eventsFromLogs'> {
  const {
    memo = {},
    lifecycle = 'all-at-once',
    storage = 'annotation',
    digestKey,
    onRestore = 'create',
    migrate,
  } = options
  if (typeof memo !== 'object' || memo === null || Array.isArray(memo) || memo instanceof Map)
    throw new ConfigError("'memo' must be an object whose members can be copied, such as { pools: new Map() }.")
  if (typeof lifecycle !== 'function') checkChoice(lifecycle, LIFECYCLES, 'The lifecycle')
  if (typeof storage !== 'function') checkChoice(storage, Object.keys(STORAGES), 'The storage')
  checkChoice(onRestore, ['create', 'adopt'], 'onRestore')
  if (digestKey !== undefined && (typeof digestKey !== 'string' || digestKey.length < 16))
    throw new ConfigError(
      "'digestKey' must be a string of at least 16 characters. `openssl rand -base64 24` makes one.",
    )
  if (migrate !== undefined && typeof migrate?.read !== 'function')
    throw new ConfigError("'migrate' must be what fromKopf() returns. It is in keelson/kopf: import it, and call it.")
  return {
    memo: memo as AnyMemo,
    lifecycle,
    storage: typeof storage === 'function' ? storage : STORAGES[storage],
    digestKey,
    onRestore,
    migrate,
  }
}
