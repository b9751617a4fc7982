// Watches each kind of child from its first use. The watches select on the label that all our children carry.

import { markOf, type MemberSource, parentLabelOf } from '@keelson/apply/internal'
import type { Change, Collection } from '@keelson/cache'
import { type ApiResource, KeelsonError } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import type { OperatorContext } from '../model/context.ts'
import type { Body } from '../model/served-kind.ts'
import { ownerIn } from './triggers.ts'

interface ChildWatch {
  readonly objects: Collection
  usedAt: number
  /** A handler has listed from the server because the watch was down, so the watch's first listing counts as a change. */
  wasMissed: boolean
}

/** A watch with no children in it is closed after this long, as the namespaces that children live in come and go. */
const IDLE_MS = 10 * 60_000

export function watchChildren(
  {
    cache,
    clock,
    name,
    isClusterWide,
    keeps,
  }: Pick<OperatorContext, 'cache' | 'clock' | 'name' | 'isClusterWide' | 'keeps'>,
  onChange: (change: Change<KubeObject>) => void,
): { readonly members: MemberSource; readonly relist: () => void } {
  const label = parentLabelOf(name)
  const watches = new Map<string, ChildWatch>()
  const keyOf = ({ apiVersion, plural }: ApiResource, namespace = ''): string => `${apiVersion}/${plural}/${namespace}`

  const filter =
    keeps &&
    ((body: Body): boolean => {
      const mark = markOf(name, body)
      return !mark || keeps(ownerIn(mark.owner))
    })

  function close(key: string): void {
    const watch = watches.get(key)
    watches.delete(key)
    watch?.objects.close()
  }

  function open(resource: ApiResource, namespace: string | undefined): ChildWatch {
    for (const [key, { objects, usedAt }] of watches)
      if (clock.now() - usedAt > IDLE_MS && objects.list().length === 0) close(key)
    const selector = { apiVersion: resource.apiVersion, plural: resource.plural }
    const objects = cache.watch(selector, {
      labelSelector: label,
      managedFields: true,
      filter,
      namespaces: namespace ? [namespace] : 'all',
    })
    const watch = { objects, usedAt: 0, wasMissed: false }
    objects.addIndex('parent', ({ metadata }) => metadata.labels?.[label])
    objects.subscribe((change, initial) => (!initial || watch.wasMissed) && onChange(change))
    // A namespace or a CRD can go for good, which must not leave the operator unready. Parents that still need the watch
    // fail, and so open it again at each retry.
    objects.onHealth(() => {
      const isLost = objects.health().some(({ cause }) => cause === 'unserved' || (namespace && cause === 'forbidden'))
      if (!isLost || !objects.isListed()) return
      for (const before of objects.list()) onChange({ before, after: undefined })
      close(keyOf(resource, namespace))
    })
    watches.set(keyOf(resource, namespace), watch)
    return watch
  }

  const members: MemberSource = async (resource, namespace, parent) => {
    const scope = isClusterWide || watches.get(keyOf(resource))?.objects.isListed() ? undefined : namespace
    const watch = watches.get(keyOf(resource, scope)) ?? open(resource, scope)
    const { objects } = watch
    watch.usedAt = clock.now()
    await objects.started()
    const down = objects.health().find(({ state }) => state !== 'watching')
    if (!down)
      return objects
        .byIndex('parent', parent)
        .filter(({ metadata }) => (namespace ?? metadata.namespace) === metadata.namespace)
    // Anyone who can edit a parent can name a forbidden namespace, which must not leave the operator unready.
    if (scope && !objects.isListed()) {
      // Others may be waiting on it for the same answer.
      queueMicrotask(() => watches.get(keyOf(resource, scope)) === watch && close(keyOf(resource, scope)))
      throw new KeelsonError(down.error)
    }
    watch.wasMissed = true
    return undefined
  }

  return { members, relist: () => watches.forEach(({ objects }) => objects.relist()) }
}
