import {
  checkCount,
  checkOptions,
  type Clock,
  ConfigError,
  type Duration,
  type Logger,
  type LoginFunction,
  parseDuration,
  problemLogger,
  systemClock,
} from '@keelson/contracts'
import type { LocateOptions } from './auth/locate.ts'
import type { DiscoveryCacheOptions } from './discovery/disk-cache.ts'
import { DEFAULT_LIMITS, type Limits } from './transport/framing.ts'
import type { RateLimit } from './transport/rate-limit.ts'
import type { TransportSettings } from './transport/transport.ts'

/** The options of `createClient`. */
export interface ClientOptions extends LocateOptions {
  /**
   * Supplies credentials in place of the kubeconfig's. The client calls this function again when the credentials
   * expire or are rejected. Default: none.
   */
  readonly login?: LoginFunction
  /** How long a login, exec plugin or OIDC refresh may take. Default: one minute. */
  readonly loginTimeout?: Duration
  /** The field manager name under which the API server records this client's writes. Default: `keelson`. */
  readonly fieldManager?: string
  /** The deadline of each call, including its retries. Default: one minute. */
  readonly timeout?: Duration
  /**
   * How often to ping the HTTP/2 connections that carry watches. A connection is dropped if a ping is still unanswered
   * when the next ping is due. Default: 15 s.
   */
  readonly pingInterval?: Duration
  /**
   * A client-side rate limit, from which watches are exempt. Default: none, since the API server throttles by itself.
   */
  readonly rateLimit?: RateLimit
  /** The largest response and the largest watch event that the client accepts. Default: 128 MiB and 16 MiB. */
  readonly limits?: Partial<Limits>
  /** Caches API discovery on disk between runs. Default: discovery is cached in memory only. */
  readonly discoveryCache?: DiscoveryCacheOptions
  /** Receives the API server's warnings. Default: the console. */
  readonly logger?: Logger
  /** The source of time and timers, for tests. Default: the system's. */
  readonly clock?: Clock
  /** Aborting this signal closes the client, even while the client is still logging in. Default: none. */
  readonly signal?: AbortSignal
}

export interface Settings extends Omit<TransportSettings, 'closed'> {
  readonly fieldManager: string
  readonly loginTimeout: number
}

const KNOWN: readonly (keyof ClientOptions)[] = [
  'kubeconfig',
  'context',
  'serviceAccountDir',
  'login',
  'loginTimeout',
  'fieldManager',
  'timeout',
  'pingInterval',
  'rateLimit',
  'limits',
  'discoveryCache',
  'logger',
  'clock',
  'signal',
]

export function settingsOf(options: ClientOptions): Settings {
  checkOptions(options, KNOWN, "the client's options")
  const { rateLimit, limits = {}, discoveryCache, fieldManager = 'keelson' } = options
  checkOptions(limits, Object.keys(DEFAULT_LIMITS), 'limits')
  const { eventBytes = DEFAULT_LIMITS.eventBytes, responseBytes = DEFAULT_LIMITS.responseBytes } = limits
  checkCount(eventBytes, 1, 'limits.eventBytes')
  checkCount(responseBytes, 1, 'limits.responseBytes')
  if (rateLimit !== undefined) {
    checkOptions(rateLimit, ['perSecond', 'burst'], 'rateLimit')
    checkCount(rateLimit.burst, 1, 'rateLimit.burst')
    if (!(rateLimit.perSecond > 0)) throw new ConfigError('rateLimit.perSecond must be a number above 0.')
  }
  if (discoveryCache !== undefined) {
    checkOptions(discoveryCache, ['dir', 'ttl'], 'discoveryCache')
    if (!discoveryCache.dir) throw new ConfigError('discoveryCache needs a dir to keep its files in.')
  }
  return {
    clock: options.clock ?? systemClock,
    logger: options.logger ?? problemLogger(console),
    fieldManager,
    // The audit log and the API server's metrics tell clients apart by their user agent.
    userAgent: `${encodeURIComponent(fieldManager)} (keelson)`,
    timeout: parseDuration(options.timeout ?? '1m', 'The timeout'),
    loginTimeout: parseDuration(options.loginTimeout ?? '1m', 'loginTimeout'),
    pingInterval: Math.ceil(parseDuration(options.pingInterval ?? '15s', 'pingInterval')),
    rateLimit,
    limits: { eventBytes, responseBytes },
  }
}
