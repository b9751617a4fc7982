import {
  checkChoice,
  checkCount,
  checkOptions,
  ConfigError,
  type Duration,
  type KopfPeering,
  parseDuration,
} from '@keelson/contracts'

/** The Kopf operator's `settings.persistence`, where they differ from Kopf's defaults. */
export interface KopfOptions {
  /** Of its annotations. Default: `kopf.zalando.org`. */
  readonly prefix?: string
  /** Default: `kopf.zalando.org/KopfFinalizerMarker`. */
  readonly finalizer?: string
  /** Where it kept its state. Default: the annotations are read first, and then `status.kopf`. */
  readonly storage?:
    | 'annotations'
    | 'status'
    | {
        /** The annotation's name. Default: `last-handled-configuration`. */
        readonly key?: string
        /** Default: `status.kopf.progress`. */
        readonly progressField?: string
        /** Default: `status.kopf.last-handled-configuration`. */
        readonly lastHandledField?: string
      }
  /** The `ignored_fields` of its storage. Their present values count as handled. */
  readonly ignoredFields?: readonly (string | readonly string[])[]
  /** The name of its peering object, usually `default`. The operator then pauses Kopf before it acts. */
  readonly peering?: string | KopfPeeringOptions
}

interface KopfPeeringOptions {
  readonly name: string
  /** Those that Kopf serves, by name. `'all'` stands for its ClusterKopfPeering. Default: the operator's. */
  readonly namespaces?: readonly string[] | 'all'
  /** Must not be below Kopf's. Default: 1000. */
  readonly priority?: number
  /** How long Kopf's running handlers get to end. Default: 15 s. */
  readonly wait?: Duration
}

type Path = readonly string[]

export interface Layout {
  readonly finalizer: string
  readonly annotations: { readonly prefix: string; readonly lastHandled: string } | undefined
  readonly status: { readonly progress: Path; readonly lastHandled: Path } | undefined
  readonly ignored: readonly Path[]
}

export function layoutOf(options: KopfOptions): Layout {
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
