// Reads the list of children as `kubectl apply` reads a stream of YAML documents.

import type { ChildPolicy } from '@keelson/contracts'
import { isJsonObject, type Json } from '@keelson/patch'

export interface Declared {
  readonly manifest: unknown
  readonly policy: ChildPolicy
  /** Where the child stands in the list, counted from 1, for error messages. */
  readonly position: string
}

/** Unpacks `List` objects and nested arrays, and skips falsy entries and empty documents. */
export function flatten(children: readonly unknown[], policy: ChildPolicy = {}, prefix = ''): Declared[] {
  return children.flatMap((entry, index) => unpack(entry, policy, `${prefix}${index + 1}`))
}

function unpack(entry: unknown, policy: ChildPolicy, position: string): Declared[] {
  if (!entry) return []
  if (Array.isArray(entry)) return flatten(entry, policy, `${position}.`)
  if (!isJsonObject(entry)) return [{ manifest: entry, policy, position }]
  if (Object.keys(entry).length === 0) return []
  if ('policy' in entry && 'manifest' in entry && !('kind' in entry))
    return unpack(entry.manifest, entry.policy as ChildPolicy, position)

  const { apiVersion, kind, items } = entry
  const isList =
    typeof kind === 'string' && kind.endsWith('List') && (Array.isArray(items) || (kind === 'List' && !items))
  if (!isList) return [{ manifest: entry, policy, position }]
  // The items of a typed list, such as a ConfigMapList, need not repeat their kind.
  const inherited = kind === 'List' ? {} : { apiVersion, kind: kind.slice(0, -'List'.length) }
  const members = ((items ?? []) as Json[]).map((item) => (isJsonObject(item) ? { ...inherited, ...item } : item))
  return flatten(members, policy, `${position}.`)
}
