// The list of existing children that a handler gets.

import type { ObservedChildren, TypedResource } from '@keelson/contracts'
import { kindOf } from './kinds.ts'
import type { Body } from './types.ts'

/** `get` searches the `candidates`, in order. They may include stand-ins that are not in the list itself. */
export function observedOf(
  all: readonly Body[],
  isComplete: boolean,
  candidates: readonly Body[] = all,
): ObservedChildren {
  let byName: Map<string, Body[]> | undefined
  const isOf = (kind: string | TypedResource, body: Body): boolean =>
    typeof kind === 'string' ? body.kind === kind : kindOf(body) === `${kind.group}/${kind.kind}`
  const get = (kind: string | TypedResource, name: string, namespace?: string): Body | undefined =>
    (byName ??= Map.groupBy(candidates, ({ metadata }) => metadata.name))
      .get(name)
      ?.find((body) => isOf(kind, body) && (namespace ?? body.metadata.namespace) === body.metadata.namespace)
  const members = { get: { value: get }, isComplete: { value: isComplete } }
  return Object.freeze(Object.defineProperties([...all], members)) as unknown as ObservedChildren
}
