import {
  checkChoice,
  checkCount,
  checkOptions,
  ConfigError,
  type Duration,
  type KopfPeering,
  parseDuration,
} from '@keelson/contracts'
import { isJsonObject } from '@keelson/patch'

type Prefixes = string | readonly string[]

export const DEFAULT_PREFIX = 'kopf.zalando.org'
export const DEFAULT_FINALIZER = 'kopf.zalando.org/KopfFinalizerMarker'
export const LAST_HANDLED = 'last-handled-configuration'

/** Describes the Kopf operator's `settings.persistence`. Set only what differs from Kopf's defaults. */
export interface KopfOptions {
  /**
   * The prefix of Kopf's annotations, or a list of them for a multi storage. If the progress storage and the last-handled
   * storage differ, give each its own. Default: `kopf.zalando.org`.
   */
  readonly prefix?: Prefixes | { readonly progress?: Prefixes; readonly lastHandled?: Prefixes }
  /** The prefixes of other Kopf operators on the same objects. Their annotations do not make an object be held. Default: none. */
  readonly ignorePrefixes?: readonly string[]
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
  /**
   * The `ignored_fields` of Kopf's storage. The present values of these fields count as already handled. Default:
   * none.
   */
  readonly ignoredFields?: readonly (string | readonly string[])[]
  /** The name of Kopf's peering object, usually `default`. If it is set, the operator pauses Kopf before it acts. */
  readonly peering?: string | KopfPeeringOptions
}

interface KopfPeeringOptions {
  /** The name of the KopfPeering or ClusterKopfPeering, such as `default`. */
  readonly name: string
  /**
   * The names of the namespaces that Kopf serves, or `'all'` if Kopf uses a ClusterKopfPeering. Default: the namespaces
   * that this operator serves.
   */
  readonly namespaces?: readonly string[] | 'all'
  /** Our priority in Kopf's peering. It must not be below the Kopf operator's priority. Default: 1000. */
  readonly priority?: number
  /** How long to wait after pausing Kopf. Kopf does not say when its handlers end, so make it longer than the slowest. Default: 15 s. */
  readonly wait?: Duration
}

type Path = readonly string[]

export interface StorageLayout {
  readonly finalizer: string
  /** The prefixes of each of Kopf's two storages, in the order in which it reads them. Empty if it uses no annotations. */
  readonly prefixes: { readonly progress: readonly string[]; readonly lastHandled: readonly string[] }
  /** The name of the last-handled annotation, without its prefix. */
  readonly key: string
  readonly otherPrefixes: readonly string[]
  /** Kopf is known to keep its last-handled essence in the status, and not only to look there. */
  readonly writesStatus: boolean
  /** The same for its progress. */
  readonly writesProgress: boolean
  readonly status: { readonly progress: Path; readonly lastHandled: Path } | undefined
  readonly ignored: readonly Path[]
}

export function storageLayoutOf(options: KopfOptions): StorageLayout {
  checkOptions(options, ['prefix', 'ignorePrefixes', 'finalizer', 'storage', 'ignoredFields', 'peering'], 'fromKopf')
  const { prefix = {}, finalizer = DEFAULT_FINALIZER, storage = {}, ignoredFields = [], ignorePrefixes = [] } = options
  const each = isJsonObject(prefix as unknown)
    ? (prefix as Exclude<typeof prefix, Prefixes>)
    : { progress: prefix as Prefixes, lastHandled: prefix as Prefixes }
  checkOptions(each, ['progress', 'lastHandled'], "'prefix' of fromKopf")
  const prefixes = {
    progress: prefixesIn(each.progress, 'prefix'),
    lastHandled: prefixesIn(each.lastHandled, 'prefix'),
  }
  if (typeof storage === 'string') checkChoice(storage, ['annotations', 'status'], "'storage' of fromKopf")
  else checkOptions(storage, ['key', 'progressField', 'lastHandledField'], "'storage' of fromKopf")
  const {
    key = LAST_HANDLED,
    progressField = 'status.kopf.progress',
    lastHandledField = 'status.kopf.last-handled-configuration',
  } = typeof storage === 'string' ? {} : storage

  check(finalizer, /^\S+$/, 'finalizer', 'kopf.zalando.org/KopfFinalizerMarker')
  check(key, /^\S+$/, 'key', 'last-handled-configuration')
  check(progressField, /^status(\.[^.]+)+$/, 'progressField', 'status.kopf.progress')
  check(lastHandledField, /^status(\.[^.]+)+$/, 'lastHandledField', 'status.kopf.last-handled-configuration')
  if (!Array.isArray(ignoredFields))
    throw new ConfigError("'ignoredFields' of fromKopf must be a list, such as ['spec.replicas'].")
  return {
    finalizer,
    key,
    prefixes: storage === 'status' ? { progress: [], lastHandled: [] } : prefixes,
    otherPrefixes: prefixesIn(ignorePrefixes, 'ignorePrefixes'),
    writesProgress: storage === 'status' || (typeof storage === 'object' && storage.progressField !== undefined),
    writesStatus: storage === 'status' || (typeof storage === 'object' && storage.lastHandledField !== undefined),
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

function prefixesIn(given: Prefixes | undefined, name: string): string[] {
  const prefixes = [given ?? DEFAULT_PREFIX].flat()
  for (const prefix of prefixes) check(prefix, /^[a-z\d]([a-z\d.-]*[a-z\d])?$/, name, DEFAULT_PREFIX)
  return prefixes
}

function check(value: unknown, pattern: RegExp, name: string, example: string): void {
  if (typeof value === 'string' && pattern.test(value)) return
  throw new ConfigError(`'${name}' of fromKopf is ${JSON.stringify(value)}. Write it like '${example}'.`)
}
