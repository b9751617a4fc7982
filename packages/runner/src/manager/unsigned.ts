// Counts what is not signed with the first key. An administrator drops the old key once every count is 0, so whatever
// has not been looked at yet must count too.

import { contains, markOf, type Scope, scopesIn } from '@keelson/apply/internal'
import { keyIdIn } from '@keelson/progress'
import type { Readings } from '@keelson/telemetry'
import type { Controller } from '../controller/controller.ts'
import type { OperatorConfig } from '../model/context.ts'
import type { ServedKind } from '../model/served-kind.ts'
import type { TrackedObject } from '../model/tracked-object.ts'

/** Counts by the key that each signature names. One that is not valid is found when its object is synced. */
export function unsignedIn(
  { name, signer }: Pick<OperatorConfig, 'name' | 'signer'>,
  kinds: readonly ServedKind[],
  controller: Pick<Controller, 'children' | 'objectsOf'>,
): Readings['unsigned'] {
  if (!signer) return []
  const watches = controller.children()
  const watched = watches.map(({ scope }) => scope)
  const parents = kinds.flatMap((kind) => {
    const { objects, storage, queues, handlers } = kind
    if (!objects.isListed()) return []
    const resource = queues.syncs.controller
    const states = objects.list().flatMap((body) => storage.read(body) ?? [])
    const synced = handlers.length > 0 ? (controller.objectsOf(kind) ?? []) : []
    return [
      { resource, part: 'state' as const, count: states.filter((text) => keyIdIn(text) !== signer.keyId).length },
      { resource, part: 'unchecked' as const, count: synced.filter((object) => isUnchecked(object, watched)).length },
    ]
  })
  const children = [...Map.groupBy(watches, ({ resource }) => resource)].map(([resource, ofResource]) => {
    const marks = ofResource.flatMap((watch) => watch.children).flatMap((child) => markOf(name, child) ?? [])
    const count = marks.filter(({ signature }) => !String(signature).startsWith(`${signer.keyId}.`)).length
    return { resource, part: 'child' as const, count }
  })
  return [...parents, ...children]
}

/** Whether the object may have children that no watch shows. A watch of children starts only with its first use. */
function isUnchecked({ instance }: TrackedObject, watched: readonly Scope[]): boolean {
  const scopes = instance?.state.inventories?.flatMap(scopesIn)
  return !scopes?.every((scope) => watched.some((outer) => contains(outer, scope)))
}
