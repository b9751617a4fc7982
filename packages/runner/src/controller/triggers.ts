// Whom a change to a child, or a call of `operator.enqueue`, wakes.

import { markOf } from '@keelson/apply/internal'
import type { Change } from '@keelson/cache'
import {
  ConfigError,
  describeResource,
  matchesSelector,
  messageOf,
  type Named,
  namedSelectorOf,
  type ResourceRef,
} from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { KubeObject } from '@keelson/patch'
import { isLevel, type ObjectRef, ofKind } from '@keelson/registry'
import { type Body, loggerFor, type SyncContext, type ServedKind, type OperatorContext } from '../model/context.ts'
import type { TrackedObject } from '../model/tracked-object.ts'

export interface Directory extends Pick<SyncContext, 'stir'> {
  kinds(): ServedKind[]
  find(kind: ServedKind, namespace: string | undefined, name: string): TrackedObject | undefined
}

export function nameIn(ref: ObjectRef, home?: string): { namespace: string | undefined; name: string } {
  const { name, namespace = home } =
    typeof ref === 'string' ? { name: ref, namespace: undefined } : 'metadata' in ref ? ref.metadata : ref
  if (typeof name !== 'string')
    throw new ConfigError('An object must be given as a name, as { name, namespace } or as its body.')
  return { namespace, name }
}

/** From the mark on a child. */
export function ownerIn(owner: string): Named & { readonly group?: string; readonly kindName?: string } {
  const [group, kindName, namespace, name = ''] = owner.split('/')
  return { group, kindName, namespace, name }
}

export function wakeParent(context: OperatorContext, directory: Directory, change: Change<KubeObject>): void {
  const { before, after } = change
  // Adoption changes the mark, and an edit can remove it.
  const marks = new Map(
    [before, after]
      .flatMap((side) => markOf(context.name, side) ?? [])
      .map((mark) => [`${mark.owner} ${mark.set}`, mark]),
  )
  for (const { owner, set } of marks.values()) {
    const { group, kindName, namespace, name } = ownerIn(owner)
    const kind = directory.kinds().find(({ resource }) => resource.group === group && resource.kind === kindName)
    const slot = kind && directory.find(kind, namespace, name)
    const handler =
      kind && ofKind(kind.handlers, 'generate').find(({ id, formerly }) => id === set || formerly.includes(set))
    if (!slot || !handler) continue
    try {
      if (before && after && isOnlyStatus(before, after) && !handler.childStatus(before, after)) continue
    } catch (error) {
      loggerFor(context, slot, handler).error(`Its 'childStatus' failed: ${messageOf(error)}`)
    }
    const pending = slot.memory?.childNews
    if (pending?.handler === handler) pending.news.push(change)
    else directory.stir(slot, handler)
  }
}

function isOnlyStatus(before: Body, after: Body): boolean {
  const rest = (body: Body): object => ({
    ...body,
    status: null,
    metadata: { ...body.metadata, resourceVersion: null, managedFields: null },
  })
  return isEqual(rest(before), rest(after))
}

/** An object that is not there, or whose kind is not served yet, is handled when it comes. */
export function enqueue(directory: Directory, resource: ResourceRef<unknown>, ref: ObjectRef): void {
  const selector = namedSelectorOf(resource)
  const { namespace, name } = nameIn(ref)
  for (const kind of directory.kinds()) {
    if (!matchesSelector(kind.resource, { ...selector, version: kind.resource.version })) continue
    const [handlers, plural] = [kind.handlers.filter(isLevel), describeResource(kind.resource)]
    if (handlers.length === 0)
      throw new ConfigError(
        `No reconcile, status or generate handler is registered for ${plural}, so there is nothing to enqueue.`,
      )
    if (kind.resource.namespaced && !namespace)
      throw new ConfigError(`${plural} live in namespaces. Pass { name, namespace }.`)
    const slot = directory.find(kind, namespace, name)
    if (slot) for (const handler of handlers) directory.stir(slot, handler)
  }
}
