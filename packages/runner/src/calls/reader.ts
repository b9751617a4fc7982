// The `cache` of a handler's context. It only reads watches that exist, so that no read can start a hidden one.

import type { Collection } from '@keelson/cache'
import {
  checkOptions,
  ConfigError,
  describeSelector,
  matchesLabels,
  matchesSelector,
  namedSelectorOf,
  type ResourceRef,
  type ResourceSelector,
  TemporaryError,
} from '@keelson/contracts'
import type { CacheReader } from '@keelson/registry'

export interface Readable {
  readonly objects: Collection
  /** As it was asked for. */
  readonly selector: ResourceSelector
  /** Of several watches on a kind, the lowest shows the most. */
  readonly rank: number
}

export function createReader(readable: ReadonlySet<Readable>): CacheReader {
  function collectionFor(ref: ResourceRef<unknown>, namespace: string | undefined): Collection {
    const wanted = namedSelectorOf(ref)
    const name = describeSelector(wanted)
    const ofKind = [...readable].filter(({ objects: { resource }, selector }) =>
      resource
        ? matchesSelector(resource, { ...wanted, version: wanted.version ?? resource.version })
        : describeSelector(selector) === name,
    )
    const [best] = ofKind
      .filter(({ objects }) => objects.isListed(namespace) !== undefined)
      .toSorted((left, right) => left.rank - right.rank)
    const place = namespace ? ` in namespace '${namespace}'` : ''
    if (!best)
      throw new ConfigError(
        `The operator does not watch ${name}${place}. Add that to the handler's 'watches', or read with 'client'.`,
      )
    if (best.objects.isListed(namespace)) return best.objects
    throw new TemporaryError(
      `The watch on ${name}${place} has not been filled. ${best.objects.health().find(({ error }) => error)?.error ?? ''}`.trim(),
    )
  }

  return {
    get(ref, name, options = {}): never {
      checkOptions(options, ['namespace'], 'cache.get')
      return collectionFor(ref, options.namespace).get(name, options) as never
    },
    list(ref, options = {}): never {
      checkOptions(options, ['namespace', 'labelSelector'], 'cache.list')
      const { namespace, labelSelector } = options
      const all = collectionFor(ref, namespace).list({ namespace })
      return (
        labelSelector === undefined ? all : all.filter(({ metadata }) => matchesLabels(labelSelector, metadata.labels))
      ) as never
    },
  }
}
