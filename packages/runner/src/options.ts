import type { CacheOptions } from '@keelson/cache'
import { checkCacheOptions } from '@keelson/cache/internal'
import { type Lifecycle, LIFECYCLES, type Migration, type Predecessor } from '@keelson/causation'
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
import { isJsonObject } from '@keelson/patch'
import { type PeeringOptions, type PeeringSettings, peeringSettingsOf } from '@keelson/peering'
import { annotationStorage, statusStorage, type StorageFactory } from '@keelson/progress'
import type { AnyMemo, Registry } from '@keelson/registry'
import { checkMonitoringOptions, createLogging, type LoggingOptions, type MonitoringOptions } from '@keelson/telemetry'
import { type WebhookOptions, type WebhookSettings, webhookSettingsOf } from '@keelson/webhooks'
import type { OperatorConfig } from './model/context.ts'
import { checkPermissions, type Permission } from './permissions.ts'
import { redacting, redactionOf } from './redaction.ts'

/** What may also be given to `start()` and `run()`, and there takes precedence, option by option. */
export interface RunOptions
  extends Pick<ClientOptions, 'kubeconfig' | 'context'>, Pick<CacheOptions, 'watching' | 'clock'> {
  /** Names or patterns, such as `['shop', 'team-*']`. Default: `'all'`, the whole cluster. */
  readonly namespaces?: CacheOptions['namespaces'] | 'all'
  /** States that this is the only replica, so that it acts at once and needs no Lease. Default: false. */
  readonly standalone?: boolean
  readonly peering?: PeeringOptions
  /** Into how many parts the objects are divided, for the replicas to share. Default: 1, which makes one the leader. */
  readonly shards?: number
  readonly monitoring?: MonitoringOptions
  /** Serves the validate, mutate and convert handlers. False leaves that to a server of your own. */
  readonly webhooks?: WebhookOptions | false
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
  /**
   * Takes secrets out of what handlers and steps throw, before it is stored, and out of log lines and Events.
   *
   * @example
   * redact: (text) => text.replaceAll(/password=\S+/g, 'password=***')
   */
  readonly redact?: (text: string) => string
  /** For an object from a backup: `adopt` skips the create handlers that had succeeded there. Default: `create`. */
  readonly onRestore?: 'create' | 'adopt'
  /** An operator to take over from, such as `fromKopf()` of `keelson/kopf`. */
  readonly migrate?: Migration
  /** What handlers need through `client`, for `keelson manifests`. */
  readonly permissions?: readonly Permission[]
}

export interface Settings {
  readonly config: OperatorConfig
  readonly concurrency: number
  readonly shutdownGrace: number
  readonly postsEvents: boolean
  readonly permissions: readonly Permission[]
  readonly isStandalone: boolean
  readonly peering: PeeringSettings
  readonly monitoring: MonitoringOptions
  readonly webhooks: WebhookSettings | false | undefined
  /** It runs in a Pod. */
  readonly isDeployed: boolean
  readonly loadLogging: () => Promise<void>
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
  'peering',
  'shards',
  'monitoring',
  'webhooks',
  'concurrency',
  'logging',
  'events',
  'shutdownGrace',
  'watching',
  'client',
  'clock',
]
const GROUPS = ['logging', 'peering', 'monitoring', 'webhooks', 'client', 'watching']
const FIXED_OPTIONS = [
  'name',
  'memo',
  'lifecycle',
  'storage',
  'digestKey',
  'redact',
  'onRestore',
  'migrate',
  'permissions',
]
const STORAGES = { annotation: annotationStorage, status: statusStorage }
const DNS_NAME = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/

export function settingsOf(declared: OperatorOptions, overrides: RunOptions = {}): Settings {
  checkOptions(declared, [...FIXED_OPTIONS, ...RUN_OPTIONS], 'createOperator')
  checkOptions(overrides, RUN_OPTIONS, 'start or run')
  const { name, namespaces, watching, kubeconfig, context, ...options } = overlay(declared, overrides, GROUPS)
  const { concurrency = 16, clock = systemClock, client = {}, events = true, monitoring = {} } = options

  if (typeof name !== 'string' || !DNS_NAME.test(name)) {
    throw new ConfigError(
      `The operator's name is ${JSON.stringify(name)}. Use a lower-case DNS name such as 'databases.example.com'.`,
    )
  }
  const isStandalone = isStandaloneIn(declared, overrides)
  const peering = peeringSettingsOf(name, options.peering, options.shards)
  checkMonitoringOptions(monitoring)
  checkPermissions(options.permissions ?? [])
  checkCount(concurrency, 1, "The operator's concurrency")
  checkOptions(client, CLIENT_OPTIONS, "the operator's client options")
  if (typeof events !== 'boolean') checkOptions(events, ['fromLogs'], 'events')
  const eventsFromLogs = typeof events === 'boolean' ? undefined : events.fromLogs
  checkChoice(eventsFromLogs, ['debug', 'info', 'warn', 'error'], 'events.fromLogs')
  const redact = redactionOf(declared.redact)
  const { logger: plain, load } = createLogging(options.logging ?? {}, clock)
  const logger = declared.redact ? redacting(plain, redact) : plain
  const cache = { namespaces: namespaces === 'all' ? undefined : namespaces, watching, logger, clock }
  checkCacheOptions(cache)
  const shutdownGrace = parseDuration(options.shutdownGrace ?? '25s', 'shutdownGrace')
  return {
    config: { ...handlingOf(declared), name, clock, logger, redact, eventsFromLogs },
    concurrency,
    shutdownGrace,
    postsEvents: events !== false,
    permissions: options.permissions ?? [],
    isStandalone,
    peering: isStandalone ? { ...peering, shards: 1 } : peering,
    monitoring,
    webhooks:
      options.webhooks === false || options.webhooks === undefined
        ? options.webhooks
        : webhookSettingsOf(options.webhooks),
    isDeployed: Boolean(process.env.KUBERNETES_SERVICE_HOST),
    loadLogging: load,
    cache,
    client: { ...client, kubeconfig, context, logger, clock },
  }
}

/** What is undefined in `top` does not count. The `groups` are laid over each other in turn. */
function overlay<Base extends object>(base: Base, top: object, groups: readonly string[] = []): Base {
  const given = Object.entries(top).flatMap(([key, value]: [string, unknown]) => {
    const under = (base as Record<string, unknown>)[key] ?? {}
    const isGroup = groups.includes(key) && isJsonObject(value) && isJsonObject(under)
    return value === undefined ? [] : [[key, isGroup ? overlay(under, value) : value]]
  })
  return { ...base, ...(Object.fromEntries(given) as object) }
}

/** A sharded operator may be started standalone, to serve everything from one process. */
function isStandaloneIn(declared: OperatorOptions, overrides: RunOptions): boolean {
  const isStandalone = overrides.standalone ?? declared.standalone ?? false
  if (typeof isStandalone !== 'boolean') throw new ConfigError("'standalone' must be true or false.")
  if (!isStandalone) return false
  const { shards = 1, peering } = overrides.standalone ? overrides : overlay(declared, overrides, GROUPS)
  if (shards !== 1 || peering?.priority !== undefined)
    throw new ConfigError(
      `A standalone operator has no peers, so ${shards === 1 ? 'a priority has' : "'shards' has"} no effect. Remove one of the two.`,
    )
  if (predecessorOf(declared.migrate)?.peering)
    throw new ConfigError("A standalone operator cannot pause Kopf. Remove 'standalone', or 'peering' of fromKopf.")
  return true
}

function handlingOf(
  options: OperatorOptions,
): Omit<OperatorConfig, 'name' | 'clock' | 'logger' | 'redact' | 'eventsFromLogs'> {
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
  return {
    memo: memo as AnyMemo,
    lifecycle,
    storage: typeof storage === 'function' ? storage : STORAGES[storage],
    digestKey,
    onRestore,
    migrate: predecessorOf(migrate),
  }
}

/** Every replica keeps indexes and answers reviews, so an operator with nothing else has no use for a leader. */
export function needsLeases({ isStandalone, webhooks }: Settings, { handlers }: Registry): boolean {
  return !isStandalone && (Boolean(webhooks && webhooks.managed) || handlers.some(({ kind }) => kind !== 'index'))
}

function predecessorOf(migrate: Migration | undefined): Predecessor | undefined {
  const predecessor = migrate as Predecessor | undefined
  if (predecessor === undefined || typeof predecessor?.read === 'function') return predecessor
  throw new ConfigError("'migrate' must be what fromKopf() returns. It is in keelson/kopf: import it, and call it.")
}
