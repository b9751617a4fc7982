// Watches each kind of child from its first use. The watches select on the label that all our children carry.

import { markOf, type MemberSource, parentLabelOf, type Scope } from '@keelson/apply/internal'
import type { Change, Collection } from '@keelson/cache'
import { type ApiResource, describeResource, KeelsonError } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import type { OperatorContext } from '../model/context.ts'
import type { Body } from '../model/served-kind.ts'
import { ownerIn } from './triggers.ts'

interface ChildWatch {
  readonly objects: Collection
  readonly resource: string
  readonly scope: Scope
  /**
   * The parents whose stored inventory names this watch. Anyone who can edit a parent can write anything there, so such a
   * watch ends with its parents or at its first failure. Undefined once a handler has declared the kind.
   */
  askers: Set<string> | undefined
  usedAt: number
  /** A handler has listed from the server because the watch was down, so the watch's first listing counts as a change. */
  wasMissed: boolean
}

export interface ChildWatches {
  readonly members: MemberSource
  readonly relist: () => void
  /** Closes the watches that only this parent's inventory has asked for. */
  release(parent: string): void
  /** Lists the cached children of all parents, for each watch that has its first listing. */
  readonly all: () => (Pick<ChildWatch, 'resource' | 'scope'> & { readonly children: readonly Body[] })[]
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
): ChildWatches {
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
    const watch: ChildWatch = {
      objects,
      resource: describeResource(resource),
      scope: { apiVersion: resource.apiVersion, kind: resource.kind, namespace },
      askers: new Set(),
      usedAt: 0,
      wasMissed: false,
    }
    objects.addIndex('parent', ({ metadata }) => metadata.labels?.[label])
    objects.subscribe((change, initial) => (!initial || watch.wasMissed) && onChange(change))
    // A namespace or a CRD can go for good, which must not leave the operator unready. Parents that still need the watch
    // fail, and so open it again at each retry.
    objects.onHealth(() => {
      const isLost = objects.health().some(({ cause }) => cause === 'unserved' || (namespace && cause === 'forbidden'))
      const isUnwanted = watch.askers !== undefined && objects.health().some(({ state }) => state === 'failing')
      if (!(isLost || isUnwanted) || !objects.isListed()) return
      for (const before of objects.list()) onChange({ before, after: undefined })
      close(keyOf(resource, namespace))
    })
    watches.set(keyOf(resource, namespace), watch)
    return watch
  }

  const members: MemberSource = async (resource, namespace, parent, isDeclared) => {
    const scope = isClusterWide || watches.get(keyOf(resource))?.objects.isListed() ? undefined : namespace
    const watch = watches.get(keyOf(resource, scope)) ?? open(resource, scope)
    const { objects } = watch
    watch.usedAt = clock.now()
    watch.askers = isDeclared ? undefined : watch.askers?.add(parent)
    await objects.started()
    const down = objects.health().find(({ state }) => state !== 'watching')
    if (!down)
      return objects
        .byIndex('parent', parent)
        .filter(({ metadata }) => (namespace ?? metadata.namespace) === metadata.namespace)
    // Anyone who can edit a parent can name a forbidden namespace, which must not leave the operator unready.
    if ((scope || watch.askers) && !objects.isListed()) {
      // Others may be waiting on it for the same answer.
      queueMicrotask(() => watches.get(keyOf(resource, scope)) === watch && close(keyOf(resource, scope)))
      throw new KeelsonError(down.error)
    }
    watch.wasMissed = true
    return undefined
  }

  return {
    members,
    relist: () => watches.forEach(({ objects }) => objects.relist()),
    release(parent): void {
      for (const [key, { askers }] of watches) if (askers?.delete(parent) && askers.size === 0) close(key)
    },
    all: () =>
      [...watches.values()]
        .filter(({ objects }) => objects.isListed())
        .map(({ resource, scope, objects }) => ({ resource, scope, children: objects.list() })),
  }
}
