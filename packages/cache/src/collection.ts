import {
  checkOptions,
  ConfigError,
  KeelsonError,
  keyOf,
  messageOf,
  type ResourceSelector,
  suggest,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { createIndex, type Index } from './indexes.ts'
import type { Informer } from './informers.ts'
import { type CacheParts, openScopes } from './scopes.ts'
import type { CacheEvent, Change, Collection, CollectionOptions } from './types.ts'

export function createCollection(
  parts: CacheParts,
  selector: ResourceSelector,
  options: CollectionOptions<KubeObject>,
  onClose: () => void,
): Collection {
  const indexes = new Map<string, Index>()
  const listeners = new Set<(change: Change<KubeObject>, initial: boolean) => void>()
  const eventListeners = new Set<(event: CacheEvent<KubeObject>) => void>()
  const waiters = new Set<() => void>()
  let isClosed = false

  /** Calls a user's function and logs its errors, so that the other subscribers and indexes still get the change. */
  function guarded<Result>(what: string, object: KubeObject | undefined, call: () => Result): Result | undefined {
    const report = (error: unknown): undefined => {
      parts.logger.error(`${what} failed on the ${object?.kind} '${object?.metadata.name}': ${messageOf(error)}`, {
        error,
      })
    }
    try {
      const result = call()
      if (result instanceof Promise) result.catch(report)
      return result
    } catch (error) {
      return report(error)
    }
  }

  const scopes = openScopes(parts, selector, options, {
    change(before, after, initial): void {
      for (const index of indexes.values()) index.update(before, after)
      for (const listener of listeners)
        guarded('A subscriber', after ?? before, () => listener({ before, after }, initial))
    },
    event(event): void {
      for (const listener of eventListeners) guarded('A subscriber', event.object as KubeObject, () => listener(event))
    },
    progress: () => waiters.forEach((check) => check()),
  })

  function until<Result>(result: () => Result | false | undefined): Promise<Result> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const value = !isClosed && result()
        if (value) resolve(value)
        else if (isClosed) reject(new KeelsonError('The collection is closed.'))
        else return
        waiters.delete(check)
      }
      waiters.add(check)
      check()
    })
  }

  function hasStarted(): boolean {
    const isWaiting = ({ isRelistPending, health }: Informer): boolean =>
      isRelistPending && health.current.state !== 'failing'
    return scopes.health().every(({ state }) => state !== 'starting') && ![...scopes.informers.values()].some(isWaiting)
  }

  function list(scope: { readonly namespace?: string } = {}): KubeObject[] {
    checkOptions(scope, ['namespace'], 'list')
    const objects = [...scopes.informers.values()].flatMap((informer) => informer.store.values())
    const namespace = scopes.resource?.namespaced ? scope.namespace : undefined
    return namespace === undefined ? objects : objects.filter(({ metadata }) => metadata.namespace === namespace)
  }

  return {
    list,
    get resource(): Collection['resource'] {
      return scopes.resource
    },
    isListed(namespace): boolean | undefined {
      const informer = scopes.informers.get(undefined) ?? scopes.informers.get(namespace)
      if (informer) return informer.isListed
      if (!scopes.resource || namespace === undefined) return scopes.isListed
      // The namespace has no informer. If it matches a pattern, it may not exist or may not have been seen yet.
      return parts.namespaces?.matches?.(namespace) ? false : undefined
    },
    get(name, { namespace } = {}): KubeObject | undefined {
      const isNamespaced = scopes.resource?.namespaced
      if (isNamespaced && !namespace)
        throw new ConfigError(`${scopes.resource?.plural} live in namespaces. Pass { namespace }.`)
      const informer = scopes.informers.get(undefined) ?? scopes.informers.get(namespace)
      return informer?.store.get(keyOf({ namespace: isNamespaced ? namespace : undefined, name }))
    },
    addIndex(name, keysOf): void {
      if (indexes.has(name)) throw new ConfigError(`There is already an index '${name}'. Choose another name.`)
      const index = createIndex((object) => [guarded(`The index '${name}'`, object, () => keysOf(object)) ?? []].flat())
      for (const object of list()) index.update(undefined, object)
      indexes.set(name, index)
    },
    byIndex(name, key): KubeObject[] {
      const index = indexes.get(name)
      if (!index) throw new ConfigError(`There is no index '${name}'. ${suggest(name, [...indexes.keys()])}`)
      return index.get(key)
    },
    subscribe(listener): () => void {
      for (const after of list()) guarded('A subscriber', after, () => listener({ before: undefined, after }, true))
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    onEvent(listener): () => void {
      for (const object of list())
        guarded('A subscriber', object, () => listener({ type: 'ADDED', object, initial: true }))
      eventListeners.add(listener)
      return () => eventListeners.delete(listener)
    },
    resolved: () => until(() => scopes.resource),
    synced: () => until(() => scopes.isListed).then(() => {}),
    relist: () => new Map([...scopes.informers].map(([namespace, informer]) => [namespace, informer.relist()])),
    started: () => until(hasStarted).then(() => {}),
    health: () => (isClosed ? [] : scopes.health()),
    onHealth(listener): () => void {
      waiters.add(listener)
      return () => waiters.delete(listener)
    },
    close(): void {
      if (isClosed) return
      isClosed = true
      scopes.close()
      waiters.forEach((check) => check())
      onClose()
    },
  }
}
