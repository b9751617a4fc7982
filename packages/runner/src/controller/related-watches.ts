// Opens the watches that the option `watches` asks for, and maps each change in them to the objects that depend on it.

import type { Change } from '@keelson/cache'
import { messageOf } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { isLevel, type LevelHandler, type ObjectRef, type RelatedWatch, type Trigger } from '@keelson/registry'
import { objectContext, parseSpec } from '../invoke/object-context.ts'
import type { OperatorContext, ReadableWatch } from '../model/context.ts'
import { type Body, causeOf, type ServedKind } from '../model/served-kind.ts'
import { redacted } from '../report/redaction.ts'
import { nameIn } from './triggers.ts'

type Watching = Pick<OperatorContext, 'cache' | 'logger' | 'redact'>

export interface Related extends ReadableWatch {
  /** Begins to trigger handlers. Related objects that exist by then trigger nothing, because a start calls every handler. */
  follow(trigger: (handler: LevelHandler, namespace: string | undefined, name: string, cause: Trigger) => void): void
}

export function watchRelated(context: Watching, kind: ServedKind): Related[] {
  return kind.handlers
    .filter(isLevel)
    .flatMap((handler) =>
      handler.watches.map((watch, index) =>
        watchOne(context, kind, handler, watch, `${handler.kind}/${handler.id}/${index}`),
      ),
    )
}

function watchOne(
  context: Watching,
  kind: ServedKind,
  handler: LevelHandler,
  watch: RelatedWatch,
  indexName: string,
): Related {
  const { selector, labelSelector, fieldSelector, metadataOnly, namespaces, map, references, changed } = watch
  const objects = context.cache.watch(selector, { labelSelector, fieldSelector, metadataOnly, namespaces })

  function referencesOf(body: Body): string[] {
    const parsed = parseSpec(handler.typed, body)
    if (!references || (!(parsed instanceof Promise) && parsed.problem !== undefined)) return []
    const object = objectContext(
      kind,
      body,
      parsed instanceof Promise ? undefined : parsed,
      kind.memos.of(body.metadata.uid),
    )
    // The related kind may turn out to be cluster-scoped, and is then looked up by name alone.
    return listOf(references(object))
      .map((ref) => nameIn(ref, body.metadata.namespace))
      .flatMap(({ namespace = '', name }) => [`${namespace}/${name}`, name])
  }

  function dependantsOf(related: Body): readonly ObjectRef[] {
    const { namespace, name, ownerReferences = [] } = related.metadata
    const keys = namespace ? [`${namespace}/${name}`, `/${name}`] : [name]
    if (map ?? references)
      return [
        ...listOf(map?.(related)),
        ...(references ? keys.flatMap((key) => kind.objects.byIndex(indexName, key)) : []),
      ]
    return ownerReferences.flatMap((owner) => {
      const body = kind.resource.namespaced && !namespace ? undefined : kind.objects.get(owner.name, { namespace })
      return body?.metadata.uid === owner.uid ? [body] : []
    })
  }

  /** Returns undefined if the user's function throws. */
  function guarded<Result>(related: Body, call: () => Result): Result | undefined {
    try {
      return call()
    } catch (error) {
      const reason = redacted(context, messageOf(error), related)
      const message = `A watch failed on the ${related.kind} '${related.metadata.name}', so the handler is called for every ${kind.resource.kind} that may depend on it: ${reason}`
      context.logger.child({ handler: handler.id }).error(message)
      return undefined
    }
  }

  return {
    objects,
    selector,
    owner: handler,
    isNarrowed: Boolean(labelSelector ?? fieldSelector ?? metadataOnly),
    follow(trigger): void {
      if (references) kind.objects.addIndex(indexName, referencesOf)
      let isFollowing = false
      let isTriggeringAll = false

      /** A burst of failures shares one pass over the objects. */
      function triggerAll(cause: Trigger): void {
        if (isTriggeringAll) return
        isTriggeringAll = true
        setImmediate(() => {
          isTriggeringAll = false
          for (const { metadata } of kind.objects.list()) trigger(handler, metadata.namespace, metadata.name, cause)
        })
      }

      objects.subscribe(({ before, after }: Change<KubeObject>) => {
        if (!isFollowing) return
        if (before && after && changed && guarded(after, () => Boolean(changed(before, after))) === false) return
        for (const related of [before, after].filter((side) => side !== undefined)) {
          const cause = causeOf('related', related)
          const names = guarded(related, () =>
            dependantsOf(related).map((ref) => nameIn(ref, related.metadata.namespace)),
          )
          // One object's bad spec can make `map` throw for all of them, and the others must not miss the change.
          if (!names) triggerAll(cause)
          for (const { namespace, name } of names ?? []) trigger(handler, namespace, name, cause)
        }
      })
      isFollowing = true
    },
  }
}

function listOf(refs: ReturnType<NonNullable<RelatedWatch['map']>>): ObjectRef[] {
  if (refs instanceof Promise) {
    refs.catch(() => {})
    throw new TypeError('its function returns a promise, and must be synchronous')
  }
  return [refs].flat().filter((ref): ref is ObjectRef => Boolean(ref))
}
