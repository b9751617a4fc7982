// Checks an operator's options, and fills in their defaults.

import type { CacheOptions } from '@keelson/cache'
import { checkCacheOptions, splitNamespaces } from '@keelson/cache/internal'
import { LIFECYCLES, type Migration, type Predecessor } from '@keelson/causation'
import type { ClientOptions } from '@keelson/client'
import { checkChoice, checkCount, checkOptions, ConfigError, parseDuration, systemClock } from '@keelson/contracts'
import { isJsonObject } from '@keelson/patch'
import { type PeeringSettings, peeringSettingsOf } from '@keelson/peering'
import { annotationStorage, statusStorage } from '@keelson/progress'
import type { AnyMemo, Registry } from '@keelson/registry'
import type { OperatorConfig } from '@keelson/runner'
import { checkMonitoringOptions, createLogging, type MonitoringOptions } from '@keelson/telemetry'
import { type WebhookSettings, webhookSettingsOf } from '@keelson/webhooks'
import { CLIENT_OPTIONS, type OperatorOptions, type RunOptions } from './options.ts'
import { checkPermissions, type Permission } from './permissions.ts'
import { redacting, redactionOf } from './redaction.ts'
import { NO_KEY, signerOf } from './signing.ts'

export interface Settings {
  readonly config: Omit<OperatorConfig, 'random' | 'newRunId'>
  readonly concurrency: number
  readonly shutdownGrace: number
  readonly postsEvents: boolean
  readonly permissions: readonly Permission[]
  readonly isStandalone: boolean
  /** The option `signing` is set, whether or not it has a key. */
  readonly wantsSigning: boolean
  readonly peering: PeeringSettings
  readonly monitoring: MonitoringOptions
  readonly webhooks: WebhookSettings | false | undefined
  readonly loadLogging: () => Promise<void>
  readonly client: ClientOptions
  readonly cache: CacheOptions
}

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
  'signing',
]
const GROUPS = ['logging', 'peering', 'monitoring', 'webhooks', 'client', 'watching', 'signing']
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
  const cache = {
    namespaces: namespaces === 'all' ? undefined : namespaces && splitNamespaces(namespaces),
    watching,
    logger,
    clock: clock.real ?? clock,
  }
  checkCacheOptions(cache)
  const signer = options.signing === undefined ? undefined : signerOf(options.signing)
  const shutdownGrace = parseDuration(options.shutdownGrace ?? '25s', 'shutdownGrace')
  return {
    config: { ...handlingOf(declared), name, clock, logger, redact, eventsFromLogs, signer },
    wantsSigning: options.signing !== undefined,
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
    loadLogging: load,
    cache,
    client: { ...client, kubeconfig, context, logger, clock: cache.clock },
  }
}

/** Lays the defined members of `top` over `base`. A member that is named in `groups` is merged, and any other replaced. */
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
): Omit<Settings['config'], 'name' | 'clock' | 'logger' | 'redact' | 'eventsFromLogs' | 'signer'> {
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

/** Refuses `signing` without a key. The operator would otherwise trust any state, although it was asked not to. */
export function checkKeyed({ wantsSigning, config }: Settings): void {
  if (wantsSigning && !config.signer) throw new ConfigError(NO_KEY)
}

/** Refuses webhook handlers that nothing serves. A validator that is never asked would look as if it allowed everything. */
export function checkServed({ webhooks }: Settings, { admissions, conversions }: Registry): void {
  if (webhooks !== undefined || admissions.length + conversions.length === 0) return
  throw new ConfigError(
    'The operator has validate, mutate or convert handlers, and nothing to serve them. Pass webhooks: { managed: true } ' +
      'to createOperator, or webhooks: false if your own server calls operator.review.',
  )
}
