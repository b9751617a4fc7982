// Helpers that relate a manifest to its owner. Each function returns a copy, and makes no API request.

import type { DeepReadonly, Metadata, OwnerReference } from './body.ts'
import { isJsonObject, type JsonObject, memberOf, toJson } from './json.ts'
import { warnOfUnknownOptions } from './mistakes.ts'

type Labels = Readonly<Record<string, string>>

/** Any object or manifest from which a reference can be made. */
export interface Referable {
  readonly apiVersion?: string
  readonly kind?: string
  readonly metadata?: DeepReadonly<Metadata>
}

/** A manifest whose metadata has been filled in. */
export type WithMetadata<Child> = Child & { metadata: Metadata }

/** Points to one object, as an Event's `involvedObject` does. */
export interface ObjectReference {
  apiVersion?: string
  kind?: string
  namespace?: string
  name?: string
  uid?: string
}

/** The flags of an owner reference. */
export interface OwnerOptions {
  /** Marks the owner as the object's controller. An object can have only one controller. Default: true. */
  readonly controller?: boolean
  /** Makes a foreground deletion of the owner wait until this object is gone. Default: true. */
  readonly blockOwnerDeletion?: boolean
}

/** How a manifest takes its name, namespace and labels from its owner. */
export interface HierarchyOptions {
  /** Overwrites a name, namespace or label that the manifest already has. Default: false. */
  readonly force?: boolean
  /** Sets `metadata.name` to the exact name. By default the name becomes the prefix in `metadata.generateName`. */
  readonly strict?: boolean
  /**
   * The paths of nested templates that get the labels too, such as `'spec.template'`. Missing paths are skipped.
   * Default: none.
   */
  readonly nested?: string | readonly string[]
}

/**
 * Returns a reference to an object, in the form that an Event uses for the object that it is about.
 *
 * @example
 * referenceTo(pod) // { apiVersion, kind, namespace, name, uid }
 */
export function referenceTo({ apiVersion, kind, metadata }: Referable): ObjectReference {
  const { namespace, name, uid } = metadata ?? {}
  return toJson({ apiVersion, kind, namespace, name, uid }) as ObjectReference
}

/**
 * Returns an entry for `ownerReferences`. The owner must come from the API server, so that it has a uid.
 *
 * @example
 * const metadata = { name, ownerReferences: [ownerReferenceTo(body)] }
 */
export function ownerReferenceTo(owner: Referable, options: OwnerOptions = {}): OwnerReference {
  const { apiVersion, kind, name, uid } = referenceTo(owner ?? {})
  if (!apiVersion || !kind || !name || !uid) {
    throw new TypeError(
      "An owner needs an apiVersion, kind, name and uid. Pass a stored object, such as a handler's body.",
    )
  }
  const { controller = true, blockOwnerDeletion = true } = checked(options)
  return { apiVersion, kind, name, uid, controller, blockOwnerDeletion }
}

/**
 * Returns a copy of the manifest with an owner reference added, unless it already has one to this owner. Throws if the
 * API server or the garbage collector would not honour the reference: the owner is in another namespace, or the object
 * already has a controller.
 *
 * @example
 * withOwner(manifest, body, { controller: false })
 */
export function withOwner<Child extends object>(
  child: Child,
  owner: Referable,
  options?: OwnerOptions,
): WithMetadata<Child> {
  const reference = ownerReferenceTo(owner, options)
  return edit(child, (metadata) => {
    const ownerNamespace = owner.metadata?.namespace
    if (ownerNamespace && metadata.namespace && metadata.namespace !== ownerNamespace) {
      throw new TypeError(
        `An owner in namespace '${ownerNamespace}' cannot own an object in '${metadata.namespace}': ` +
          'the garbage collector would delete that object. Label it, and delete it in a delete handler.',
      )
    }
    const others = metadata.ownerReferences ?? []
    if (others.some(({ uid }) => uid === reference.uid)) return
    const otherController = reference.controller ? others.find(({ controller }) => controller) : undefined
    if (otherController) {
      throw new TypeError(
        `The ${otherController.kind} '${otherController.name}' controls this object already. Pass { controller: false }.`,
      )
    }
    metadata.ownerReferences = [...others, reference]
  })
}

/**
 * Returns a copy of the manifest without its owner reference to this owner. Other owner references stay.
 *
 * @example
 * await maps.replace(withoutOwner(map, body))
 */
export function withoutOwner<Child extends object>(child: Child, owner: Referable): WithMetadata<Child> {
  const { uid } = ownerReferenceTo(owner)
  return edit(child, (metadata) => {
    metadata.ownerReferences &&= metadata.ownerReferences.filter((reference) => reference.uid !== uid)
  })
}

/**
 * Returns a copy of the manifest with labels added. A label that the manifest already has wins, unless `force` is set.
 *
 * @example
 * withLabels(deployment, { app: 'shop' }, { nested: 'spec.template' })
 */
export function withLabels<Child extends object>(
  child: Child,
  labels: Labels,
  options: Omit<HierarchyOptions, 'strict'> = {},
): WithMetadata<Child> {
  const { force, nested = [] } = checked(options)
  return edit(child, (_, copy) => {
    if (Object.keys(labels).length === 0) return
    const templates = [nested].flat().map((path) => follow(copy, path.split('.')))
    for (const holder of [copy, ...templates].filter(isJsonObject)) {
      const metadata = (holder.metadata ??= {}) as Metadata
      metadata.labels = force ? { ...metadata.labels, ...labels } : { ...labels, ...metadata.labels }
    }
  })
}

/**
 * Returns a copy of the manifest with `generateName` set to `<name>-`, to which the API server appends a suffix. With
 * `strict`, sets `name` to exactly `<name>`. A manifest that already has either field keeps it, unless `force` is set.
 *
 * @example
 * withName(job, 'backup').metadata.generateName // 'backup-'
 */
export function withName<Child extends object>(
  child: Child,
  name: string,
  options: Omit<HierarchyOptions, 'nested'> = {},
): WithMetadata<Child> {
  const { force, strict } = checked(options)
  return edit(child, (metadata) => {
    if (!force && (metadata.name || metadata.generateName)) return
    delete metadata.name
    delete metadata.generateName
    if (strict) metadata.name = name
    else metadata.generateName = `${name}-`
  })
}

/**
 * Returns a copy of the manifest with its namespace set. An existing namespace is kept, unless `force` is set.
 *
 * @example
 * withNamespace(manifest, 'shop')
 */
export function withNamespace<Child extends object>(
  child: Child,
  namespace: string | undefined,
  options: Pick<HierarchyOptions, 'force'> = {},
): WithMetadata<Child> {
  const { force } = checked(options)
  return edit(child, (metadata) => {
    if (namespace && (force || !metadata.namespace)) metadata.namespace = namespace
  })
}

/**
 * Returns a copy of the manifest with its owner's namespace and labels, a name based on the owner's name, and an owner
 * reference.
 *
 * @example
 * await client.resource('v1/configmaps').apply(adopt({ data }, body, { strict: true }))
 */
export function adopt<Child extends object>(
  child: Child,
  owner: Referable,
  options: HierarchyOptions & OwnerOptions = {},
): WithMetadata<Child> {
  const { name } = ownerReferenceTo(owner)
  const placed = withName(withNamespace(child, owner.metadata?.namespace, options), name, options)
  return withOwner(withLabels(placed, owner.metadata?.labels ?? {}, options), owner, options)
}

function checked<Options extends object>(options: Options): Options {
  warnOfUnknownOptions(options, ['force', 'strict', 'nested', 'controller', 'blockOwnerDeletion'])
  return options
}

function edit<Child>(child: Child, change: (metadata: Metadata, copy: JsonObject) => void): WithMetadata<Child> {
  const copy = toJson(child)
  if (!isJsonObject(copy)) throw new TypeError('Pass one manifest. For a list, use its map method.')
  change((copy.metadata ??= {}) as Metadata, copy)
  return copy as WithMetadata<Child>
}

function follow(value: unknown, keys: readonly string[]): unknown {
  return keys.reduce((holder, key) => (isJsonObject(holder) ? memberOf(holder, key) : undefined), value)
}
