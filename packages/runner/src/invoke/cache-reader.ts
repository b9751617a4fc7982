// The `cache` of a handler's context. It reads only the watches that exist, so a read never opens a watch unnoticed.

import type { Collection } from '@keelson/cache'
import {
  checkOptions,
  ConfigError,
  describeSelector,
  matchesLabels,
  matchesSelector,
  namedSelectorOf,
  type ResourceRef,
  TemporaryError,
} from '@keelson/contracts'
import type { AdmissionHandler, CacheReader, Handler } from '@keelson/registry'
import type { ReadableWatch } from '../model/context.ts'

export function readerFor(readable: ReadonlySet<ReadableWatch>, handler: Handler | AdmissionHandler): CacheReader {
  function collectionsFor(ref: ResourceRef<unknown>, namespace: string | undefined): Collection[] {
    const wanted = namedSelectorOf(ref)
    const name = describeSelector(wanted)
    const covering = [...readable].filter(({ objects, selector }) => {
      const { resource } = objects
      const isOfKind = resource
        ? matchesSelector(resource, { ...wanted, version: wanted.version ?? resource.version })
        : describeSelector(selector) === name
      return isOfKind && objects.isListed(namespace) !== undefined
    })
    const own = covering.filter(({ owner }) => owner === handler)
    const chosen = (own.length > 0 ? own : covering.filter(({ isNarrowed }) => !isNarrowed)).map(
      ({ objects }) => objects,
    )
    const where = namespace ? ` in namespace '${namespace}'` : ''
    if (chosen.length === 0) {
      const extent = covering.length > 0 ? 'all of ' : ''
      throw new ConfigError(
        `The operator does not watch ${extent}${name}${where}. Add that to the handler's 'watches', or read with 'client'.`,
      )
    }
    const unfilled = chosen.find((objects) => !objects.isListed(namespace))
    if (!unfilled) return chosen
    throw new TemporaryError(
      `The watch on ${name}${where} has not been filled. ${unfilled.health().find(({ error }) => error)?.error ?? ''}`.trim(),
    )
  }

  return {
    get(ref, name, options = {}): never {
      checkOptions(options, ['namespace'], 'cache.get')
      return collectionsFor(ref, options.namespace)
        .map((objects) => objects.get(name, options))
        .find(Boolean) as never
    },
    list(ref, options = {}): never {
      checkOptions(options, ['namespace', 'labelSelector'], 'cache.list')
      const { namespace, labelSelector } = options
      const found = collectionsFor(ref, namespace).flatMap((objects) => objects.list({ namespace }))
      const distinct = [...Map.groupBy(found, ({ metadata }) => metadata.uid).values()].flatMap((same) =>
        same.slice(0, 1),
      )
      return distinct.filter(
        ({ metadata }) => labelSelector === undefined || matchesLabels(labelSelector, metadata.labels),
      ) as never
    },
  }
}
