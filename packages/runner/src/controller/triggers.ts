// Finds the handlers that a change to a child, or a call of `operator.enqueue`, makes due.

import { hasFinished, markOf } from '@keelson/apply/internal'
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
import { isLevel, type ObjectRef, ofKind, type PlannedHandler, type Trigger } from '@keelson/registry'
import type { OperatorContext } from '../model/context.ts'
import { type Body, causeOf, type ObjectKey, type ServedKind } from '../model/served-kind.ts'
import type { TrackedObject } from '../model/tracked-object.ts'
import { loggerFor } from '../report/channels.ts'

/** The controller's tracked objects. */
export interface Directory {
  trigger(object: TrackedObject, handler: PlannedHandler, cause: Trigger): void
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

/** Parses the owner that a child's mark names. */
export function ownerIn(owner: string): Named & { readonly group?: string; readonly kindName?: string } {
  const [group, kindName, namespace, name = ''] = owner.split('/')
  return { group, kindName, namespace, name }
}

/** Returns the parent that a child's mark names, if the operator serves its kind. */
export function parentIn(directory: Directory, owner: string): ObjectKey | undefined {
  const { group, kindName, namespace, name } = ownerIn(owner)
  const kind = directory.kinds().find(({ resource }) => resource.group === group && resource.kind === kindName)
  return kind && { kind, namespace: namespace || undefined, name }
}

export function triggerParent(
  context: Pick<OperatorContext, 'name' | 'logger'>,
  directory: Directory,
  change: Change<KubeObject>,
): void {
  const { before, after } = change
  // Both versions count, because adoption changes the mark and an edit can remove it.
  const marks = new Map(
    [before, after]
      .flatMap((side) => markOf(context.name, side) ?? [])
      .map((mark) => [`${mark.owner} ${mark.set}`, mark]),
  )
  for (const { owner, set, once } of marks.values()) {
    const parent = parentIn(directory, owner)
    const object = parent && directory.find(parent.kind, parent.namespace, parent.name)
    const handler =
      parent &&
      ofKind(parent.kind.handlers, 'generate').find(({ id, formerly }) => id === set || formerly.includes(set))
    if (!object || !handler) continue
    // The success of a `once` child is noted here, because the child may be deleted before the next sync can see it.
    const hasSucceeded = once && after !== undefined && hasFinished(after) && !(before && hasFinished(before))
    const history = object.instance?.children.historyOf(handler)
    if (hasSucceeded) history?.noteSucceeded(after)
    try {
      const mayIgnore =
        !hasSucceeded && before && after && isOnlyStatus(before, after) && !history?.awaitsStatusOf(after)
      if (mayIgnore && !handler.childStatus(before, after)) continue
    } catch (error) {
      loggerFor(context, object, handler).error(`Its 'childStatus' failed: ${messageOf(error)}`)
    }
    if (!object.instance?.children.offer(handler, change))
      directory.trigger(object, handler, causeOf('child', after ?? before))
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

/** Does nothing for an object that is not tracked yet. Its handlers are called anyway when it appears. */
export function triggerByName(directory: Directory, resource: ResourceRef<unknown>, ref: ObjectRef): void {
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
    const object = directory.find(kind, namespace, name)
    if (object) for (const handler of handlers) directory.trigger(object, handler, { type: 'enqueue' })
  }
}
