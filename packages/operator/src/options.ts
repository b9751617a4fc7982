import type { CacheOptions } from '@keelson/cache'
import type { Lifecycle, Migration } from '@keelson/causation'
import type { ClientOptions } from '@keelson/client'
import type { Duration, LogLevel } from '@keelson/contracts'
import type { PeeringOptions } from '@keelson/peering'
import type { StorageFactory } from '@keelson/progress'
import type { LoggingOptions, MonitoringOptions } from '@keelson/telemetry'
import type { WebhookOptions } from '@keelson/webhooks'
import type { Permission } from './permissions.ts'
import type { SigningOptions } from './signing.ts'

/** The options that `start()` and `run()` accept too. An option given there replaces the one given to `createOperator`. */
export interface RunOptions
  extends Pick<ClientOptions, 'kubeconfig' | 'context'>, Pick<CacheOptions, 'watching' | 'clock'> {
  /** The namespaces to serve, as names or patterns such as `['shop', 'team-*']`. Default: `'all'`, the whole cluster. */
  readonly namespaces?: CacheOptions['namespaces'] | 'all'
  /** States that this is the only replica, so that it acts at once and needs no Lease. Default: false. */
  readonly standalone?: boolean
  /**
   * The Leases through which the replicas elect a leader. Default: Leases with the operator's name, in the Pod's
   * namespace.
   */
  readonly peering?: PeeringOptions
  /** The number of shards into which the objects are divided among the replicas. Default: 1, so one replica leads. */
  readonly shards?: number
  /** The port for `/healthz`, `/readyz` and `/metrics`. Default: none, but the generated Deployment sets one. */
  readonly monitoring?: MonitoringOptions
  /**
   * Serves the validate, mutate and convert handlers. False leaves that to a server of your own. Default: none, which
   * is an error if the operator has such handlers.
   */
  readonly webhooks?: WebhookOptions | false
  /** How many objects are worked on at once. Default: 16. */
  readonly concurrency?: number
  /** The level, format and destination of the log. Default: `info` and above, to standard error. */
  readonly logging?: LoggingOptions
  /**
   * False posts no Kubernetes Events. With `fromLogs`, handlers' log lines from that level up are posted too. Default:
   * true.
   */
  readonly events?: boolean | { readonly fromLogs?: LogLevel }
  /** How long a stop waits for running handlers. Default: 25 s. */
  readonly shutdownGrace?: Duration
  /** Signs the stored state and the children's marks, so that whoever may edit an object cannot forge them. Default: off. */
  readonly signing?: SigningOptions
  /** The timeouts and limits of the operator's client. Default: those of `createClient`. */
  readonly client?: Pick<ClientOptions, (typeof CLIENT_OPTIONS)[number]>
}

/** The options of `createOperator`. */
export interface OperatorOptions<Memo extends object = object> extends RunOptions {
  /** A DNS name, such as `databases.example.com`. It prefixes the finalizer and the stored state, so never change it. */
  readonly name: string
  /** The initial value of each object's `memo`. Its type becomes the type of `memo` in handlers. Default: `{}`. */
  readonly memo?: Memo
  /** Which of an object's due handlers is called next. Default: `all-at-once`. */
  readonly lifecycle?: Lifecycle
  /** Where the state is kept on each object. Default: `annotation`. */
  readonly storage?: 'annotation' | 'status' | StorageFactory
  /**
   * A secret of at least 16 characters. With it, a reader of an object cannot test guesses against the digests in its
   * state. Default: none.
   */
  readonly digestKey?: string
  /**
   * Takes secrets out of what handlers and steps throw, before it is stored, and out of log lines and Events. Default:
   * none.
   *
   * @example
   * redact: (text) => text.replaceAll(/password=\S+/g, 'password=***')
   */
  readonly redact?: (text: string) => string
  /** How to handle an object that was restored from a backup. `adopt` skips the create handlers that had succeeded. Default: `create`. */
  readonly onRestore?: 'create' | 'adopt'
  /** An operator to take over from, such as `fromKopf()` of `keelson/kopf`. Default: none. */
  readonly migrate?: Migration
  /** The rights that handlers use through `client`. `keelson manifests` adds them to the RBAC rules. Default: none. */
  readonly permissions?: readonly Permission[]
}

export const CLIENT_OPTIONS = [
  'timeout',
  'loginTimeout',
  'pingInterval',
  'rateLimit',
  'limits',
  'discoveryCache',
  'serviceAccountDir',
] as const
