// Ties a manifest to its owner. Each function returns a copy, and calls no API.

import type { DeepReadonly, Metadata, OwnerReference } from './body.ts'
import { isJsonObject, type JsonObject, memberOf, toJson } from './json.ts'

type Labels = Readonly<Record<string, string>>

export interface Referable {
  readonly apiVersion?: string
  readonly kind?: string
  readonly metadata?: DeepReadonly<Metadata>
}

/** A manifest whose metadata has been filled in. */
export type WithMetadata<Child> = Child & { metadata: Metadata }

export interface ObjectReference {
  apiVersion?: string
  kind?: string
  namespace?: string
  name?: string
  uid?: string
}

export interface OwnerOptions {
  /** An object can have one controller. Default: true. */
  readonly controller?: boolean
  /** Default: true. */
  readonly blockOwnerDeletion?: boolean
}

export interface HierarchyOptions {
  /** Overwrites what the manifest has already. */
  readonly force?: boolean
  /** Uses the name as it is, in place of a generated one that begins with it. */
  readonly strict?: boolean
  /** Paths of templates to label too, where they exist, such as `'spec.template'`. */
  readonly nested?: string | readonly string[]
}

/**
 * Names an object as an Event's subject does.
 *
 * @example
 * referenceTo(pod) // { apiVersion, kind, namespace, name, uid }
 */
export function referenceTo({ apiVersion, kind, metadata }: Referable): ObjectReference {
  const { namespace, name, uid } = metadata ?? {}
  return toJson({ apiVersion, kind, namespace, name, uid }) as ObjectReference
}

/**
 * An entry for `ownerReferences`. The owner must be stored, so that it has a uid.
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
  const { controller = true, blockOwnerDeletion = true } = options
  return { apiVersion, kind, name, uid, controller, blockOwnerDeletion }
}

/**
 * Adds an owner reference, unless it is there. Refuses one that the server or the garbage collector would not honour.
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
    const home = owner.metadata?.namespace
    if (home && metadata.namespace && metadata.namespace !== home) {
      throw new TypeError(
        `An owner in namespace '${home}' cannot own an object in '${metadata.namespace}': ` +
          'the garbage collector would delete that object. Label it, and delete it in a delete handler.',
      )
    }
    const others = metadata.ownerReferences ?? []
    if (others.some(({ uid }) => uid === reference.uid)) return
    const rival = reference.controller ? others.find(({ controller }) => controller) : undefined
    if (rival) {
      throw new TypeError(`The ${rival.kind} '${rival.name}' controls this object already. Pass { controller: false }.`)
    }
    metadata.ownerReferences = [...others, reference]
  })
}

/**
 * Removes the reference to this owner, and keeps the others.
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
 * Adds labels. The manifest's own win, unless `force`.
 *
 * @example
 * withLabels(deployment, { app: 'shop' }, { nested: 'spec.template' })
 */
export function withLabels<Child extends object>(
  child: Child,
  labels: Labels,
  { force, nested = [] }: Omit<HierarchyOptions, 'strict'> = {},
): WithMetadata<Child> {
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
 * Names a manifest that has no name: `<name>-` and a suffix of the server's, or with `strict` just `<name>`.
 *
 * @example
 * withName(job, 'backup').metadata.generateName // 'backup-'
 */
export function withName<Child extends object>(
  child: Child,
  name: string,
  { force, strict }: Omit<HierarchyOptions, 'nested'> = {},
): WithMetadata<Child> {
  return edit(child, (metadata) => {
    if (!force && (metadata.name || metadata.generateName)) return
    delete metadata.name
    delete metadata.generateName
    if (strict) metadata.name = name
    else metadata.generateName = `${name}-`
  })
}

/**
 * Sets the namespace of a manifest that has none, or with `force` of any.
 *
 * @example
 * withNamespace(manifest, 'shop')
 */
export function withNamespace<Child extends object>(
  child: Child,
  namespace: string | undefined,
  { force }: Pick<HierarchyOptions, 'force'> = {},
): WithMetadata<Child> {
  return edit(child, (metadata) => {
    if (namespace && (force || !metadata.namespace)) metadata.namespace = namespace
  })
}

/**
 * Gives a manifest its owner's namespace, name and labels, and an owner reference.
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

function edit<Child>(child: Child, change: (metadata: Metadata, copy: JsonObject) => void): WithMetadata<Child> {
  const copy = toJson(child)
  if (!isJsonObject(copy)) throw new TypeError('Pass one manifest. For a list, use its map method.')
  change((copy.metadata ??= {}) as Metadata, copy)
  return copy as WithMetadata<Child>
}

function follow(value: unknown, keys: readonly string[]): unknown {
  return keys.reduce((holder, key) => (isJsonObject(holder) ? memberOf(holder, key) : undefined), value)
}
