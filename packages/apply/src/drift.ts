// Finds what other writers have changed in a child.

import type { Undone } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { isJsonObject, type Json } from '@keelson/patch'
import {
  containsAll,
  entriesOf,
  formatField,
  lastWriterOf,
  type Ownership,
  ownershipOf,
  unownedIn,
} from '@keelson/patch/internal'
import { hasCreateOnlyBelow } from './create-only.ts'
import type { DesiredChild } from './desired.ts'
import { kindOf } from './kinds.ts'
import { managerOf } from './marks.ts'
import { contentOf } from './overlay.ts'
import type { Target } from './requests.ts'
import type { Body } from './types.ts'

type Manifest = DesiredChild['manifest']

/** A repair puts all fields back, but the record of fights follows only this many of them. */
const MAX_NAMED = 100

export const DELETED: Undone = { field: undefined, manager: undefined, isAddition: false }

/** In these groups an addition grants access, so it is never left alone. */
const GRANTS = /^(rbac\.authorization\.k8s\.io\/|networking\.k8s\.io\/NetworkPolicy$)/
/** An addition to one of these fields changes the meaning of the rest, so it is never left alone either. */
const INDIVISIBLE = new Set(['f:command', 'f:args', 'f:selector'])
/** The lists that the server merges by name, and whose order matters all the same. */
const ORDERED = new Set(['initContainers', 'env'])

/**
 * Lists the declared fields that our field manager no longer owns. Changing or removing a field takes it from its
 * manager, so no values need comparing, which the server's defaults and normalisation would make unreliable.
 */
export function undoneIn({ run, ref, policy }: Target, manifest: Manifest, live: Body, hasMarks: boolean): Undone[] {
  // The label, the mark and the owner reference usually go together, and count as one field.
  const marks = hasMarks ? [] : [{ ...DELETED, field: 'metadata' }]
  if (policy.createOnly === true) return marks
  const manager = managerOf(run, run.id)
  const { name: _name, namespace: _namespace, ...metadata } = manifest.metadata
  const declared = hasMarks ? { ...contentOf(manifest), metadata } : contentOf(manifest)
  const lost = unownedIn(declared, live as unknown as Json, ownershipOf(live, manager)).slice(0, MAX_NAMED)
  const undone = lost.flatMap(({ keys, applied, found }): Undone[] => {
    // Whoever changes a create-only field in an atomic list takes the whole list, which is no drift.
    const isIntact = containsAll(found, applied)
    if (isIntact && containsAll(applied, found) && hasCreateOnlyBelow(manifest, policy, keys)) return []
    const isAddition = isIntact && hasMarks && !GRANTS.test(kindOf(ref)) && !keys.some((key) => INDIVISIBLE.has(key))
    return [{ field: formatField(keys), manager: lastWriterOf(live, keys, (other) => other === manager), isAddition }]
  })
  const reordered = reorderedIn(manifest.spec, live.spec as Json | undefined, 'spec')
  return [...undone, ...reordered.map((field) => ({ ...DELETED, field })), ...marks]
}

/** Lists the ordered lists whose declared items have changed places. That takes no field from its manager. */
function reorderedIn(declared: Json | undefined, live: Json | undefined, field: string, isOrdered = false): string[] {
  if (isJsonObject(declared) && isJsonObject(live))
    return Object.entries(declared).flatMap(([key, part]) =>
      typeof part === 'object' ? reorderedIn(part, live[key], `${field}.${key}`, ORDERED.has(key)) : [],
    )
  if (!Array.isArray(declared) || !Array.isArray(live)) return []
  const nameOf = (item: Json): unknown => (isJsonObject(item) ? item.name : undefined)
  const places = new Map(live.map((item, index) => [nameOf(item), index]))
  const found = declared.flatMap((item) => {
    const [name, place] = [nameOf(item), places.get(nameOf(item))]
    return typeof name === 'string' && place !== undefined ? { item, name, place } : []
  })
  if (isOrdered && found.some(({ place }, index) => place < (found[index - 1]?.place ?? 0))) return [field]
  return found.flatMap(({ item, name, place }) => reorderedIn(item, live[place], `${field}[name=${name}]`))
}

/** Lists the declared fields that another manager has set in an object that we had applied before. */
export function changedInPlace(manifest: Manifest, live: Body, ownership: Ownership): Undone[] {
  if (!ownership.ours) return []
  return unownedIn(contentOf(manifest), live as unknown as Json, ownership).flatMap(({ keys }) => {
    const owner = entriesOf(live).find(({ fieldsV1 }) => fieldsV1 !== ownership.ours && valueAt(fieldsV1, keys))
    return owner ? { field: formatField(keys), manager: owner.manager, isAddition: false } : []
  })
}
