import {
  checkChoice,
  checkCount,
  checkOptions,
  ConfigError,
  type Duration,
  type KopfPeering,
  parseDuration,
} from '@keelson/contracts'

/** Describes the Kopf operator's `settings.persistence`. Set only what differs from Kopf's defaults. */
export interface KopfOptions {
  /** The prefix of Kopf's annotations. Default: `kopf.zalando.org`. */
  readonly prefix?: string
  /** The name of Kopf's finalizer. Default: `kopf.zalando.org/KopfFinalizerMarker`. */
  readonly finalizer?: string
  /** Where Kopf kept its state. Default: the annotations are read first, and then `status.kopf`. */
  readonly storage?:
    | 'annotations'
    | 'status'
    | {
        /** The name of the last-handled annotation, without its prefix. Default: `last-handled-configuration`. */
        readonly key?: string
        /** The status field with the handlers' progress. Default: `status.kopf.progress`. */
        readonly progressField?: string
        /** The status field with the last-handled essence. Default: `status.kopf.last-handled-configuration`. */
        readonly lastHandledField?: string
      }
  /** The `ignored_fields` of Kopf's storage. The present values of these fields count as already handled. */
  readonly ignoredFields?: readonly (string | readonly string[])[]
  /** The name of Kopf's peering object, usually `default`. If it is set, the operator pauses Kopf before it acts. */
  readonly peering?: string | KopfPeeringOptions
}

interface KopfPeeringOptions {
  readonly name: string
  /**
   * The names of the namespaces that Kopf serves, or `'all'` if Kopf uses a ClusterKopfPeering. Default: the namespaces
   * that this operator serves.
   */
  readonly namespaces?: readonly string[] | 'all'
  /** Our priority in Kopf's peering. It must not be below the Kopf operator's priority. Default: 1000. */
  readonly priority?: number
  /** How long to wait, after pausing Kopf, for its running handlers to end. Default: 15 s. */
  readonly wait?: Duration
}

type Path = readonly string[]

export interface StorageLayout {
  readonly finalizer: string
  readonly annotations: { readonly prefix: string; readonly lastHandled: string } | undefined
  readonly status: { readonly progress: Path; readonly lastHandled: Path } | undefined
  readonly ignored: readonly Path[]
}

export function storageLayoutOf(options: KopfOptions): StorageLayout {
  checkOptions(options, ['prefix', 'finalizer', 'storage', 'ignoredFields', 'peering'], 'fromKopf')
  const { prefix = 'kopf.zalando.org', finalizer = 'kopf.zalando.org/KopfFinalizerMarker', storage = {} } = options
  const { ignoredFields = [] } = options
  if (typeof storage === 'string') checkChoice(storage, ['annotations', 'status'], "'storage' of fromKopf")
  else checkOptions(storage, ['key', 'progressField', 'lastHandledField'], "'storage' of fromKopf")
  const {
    key = 'last-handled-configuration',
    progressField = 'status.kopf.progress',
    lastHandledField = 'status.kopf.last-handled-configuration',
  } = typeof storage === 'string' ? {} : storage

  check(prefix, /^[a-z\d]([a-z\d.-]*[a-z\d])?$/, 'prefix', 'kopf.zalando.org')
  check(finalizer, /^\S+$/, 'finalizer', 'kopf.zalando.org/KopfFinalizerMarker')
  check(key, /^\S+$/, 'key', 'last-handled-configuration')
  check(progressField, /^status(\.[^.]+)+$/, 'progressField', 'status.kopf.progress')
  check(lastHandledField, /^status(\.[^.]+)+$/, 'lastHandledField', 'status.kopf.last-handled-configuration')
  if (!Array.isArray(ignoredFields))
    throw new ConfigError("'ignoredFields' of fromKopf must be a list, such as ['spec.replicas'].")
  return {
    finalizer,
    annotations: storage === 'status' ? undefined : { prefix, lastHandled: key },
    status:
      storage === 'annotations'
        ? undefined
        : { progress: progressField.split('.'), lastHandled: lastHandledField.split('.') },
    ignored: (options.ignoredFields ?? []).map((field) => (typeof field === 'string' ? field.split('.') : field)),
  }
}

export function peeringOf({ peering }: KopfOptions): KopfPeering | undefined {
  if (peering === undefined) return undefined
  const options = typeof peering === 'string' ? { name: peering } : peering
  checkOptions(options, ['name', 'namespaces', 'priority', 'wait'], "'peering' of fromKopf")
  const { name, namespaces, priority = 1000, wait = '15s' }: KopfPeeringOptions = options
  check(name, /^[a-z\d]([a-z\d.-]*[a-z\d])?$/, 'peering.name', 'default')
  checkCount(priority, 0, "'peering.priority' of fromKopf")
  if (namespaces !== undefined && namespaces !== 'all' && !(Array.isArray(namespaces) && namespaces.length > 0))
    throw new ConfigError("'peering.namespaces' of fromKopf must be 'all' or a list of names, such as ['shop'].")
  return { name, namespaces, priority, wait: parseDuration(wait, "'peering.wait' of fromKopf") }
}

function check(value: unknown, pattern: RegExp, name: string, example: string): void {
  if (typeof value === 'string' && pattern.test(value)) return
  throw new ConfigError(`'${name}' of fromKopf is ${JSON.stringify(value)}. Write it like '${example}'.`)
}
