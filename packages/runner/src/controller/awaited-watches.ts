// The watches behind `wait.until`. All waits on one kind in one namespace share a watch, which ends with the last of them.

import type { Collection } from '@keelson/cache'
import { type ApiResource, ConfigError, describeResource, KeelsonError } from '@keelson/contracts'
import type { OperatorContext } from '../model/context.ts'
import type { Body } from '../model/served-kind.ts'
import type { WatchObject } from '../model/tracked-object.ts'

interface SharedWatch {
  readonly objects: Collection
  readonly listeners: Map<string, Set<(body: Body | undefined) => void>>
}

export function watchAwaited({ cache }: Pick<OperatorContext, 'cache'>): WatchObject {
  const watches = new Map<string, SharedWatch>()

  function open(key: string, { apiVersion, plural }: ApiResource, namespace: string | undefined): SharedWatch {
    const watch: SharedWatch = {
      objects: cache.watch({ apiVersion, plural }, { namespaces: namespace ? [namespace] : 'all' }),
      listeners: new Map(),
    }
    watch.objects.subscribe(({ before, after }, initial) => {
      if (!initial)
        for (const listener of watch.listeners.get((after ?? before)?.metadata.name ?? '') ?? []) listener(after)
    })
    watches.set(key, watch)
    return watch
  }

  return async (resource, { name, namespace: given }, onChange) => {
    const namespace = resource.namespaced ? given : undefined
    if (resource.namespaced && !/^[a-z\d-]+$/.test(namespace ?? ''))
      throw new ConfigError(
        `${describeResource(resource)} live in namespaces. Pass the name of one as 'namespace' to wait.until.`,
      )
    const key = `${resource.apiVersion}/${resource.plural}/${namespace}`
    const { objects, listeners } = watches.get(key) ?? open(key, resource, namespace)
    const ofName = listeners.get(name) ?? new Set()
    listeners.set(name, ofName.add(onChange))
    function stop(): void {
      if (ofName.delete(onChange) && ofName.size === 0) listeners.delete(name)
      if (listeners.size > 0 || watches.get(key)?.objects !== objects) return
      watches.delete(key)
      objects.close()
    }
    await objects.started()
    if (objects.isListed()) return { body: objects.get(name, { namespace }), stop }
    // Whoever can edit an object may be able to name a forbidden namespace, which must not leave the operator unready.
    const [{ error = 'The watch has ended.' } = {}] = objects.health()
    stop()
    throw new KeelsonError(error)
  }
}
