// Connects a generate handler to its children in the cluster.

import type { ApplyReport } from '@keelson/apply'
import type { InventoryStore, MemberSource } from '@keelson/apply/internal'
import type { Change } from '@keelson/cache'
import type { Task } from '@keelson/causation'
import type { KubeObject } from '@keelson/client'
import { type ObservedChildren, StopError } from '@keelson/contracts'
import type { Handler } from '@keelson/registry'
import type { Checkpoint } from '../../invoke/checkpoint.ts'
import { type ChildSet, isChildChange } from '../../invoke/generate.ts'
import type { ObjectInstance } from '../../model/object-instance.ts'
import { type Body, bodyIn, causeOf } from '../../model/served-kind.ts'
import type { SyncContext, TrackedObject } from '../../model/tracked-object.ts'
import { warnAbout } from '../../report/channels.ts'
import { namesKind, reportUndeclaredKind } from '../../report/outcomes.ts'
import { type Refereeing, refereeOfChildren } from '../../write/referee.ts'
import { type ChildWriting, openChildren, setOptionsOf } from './open.ts'
import { searchChildren } from './search.ts'

const versionOf = ({ metadata }: Body): string => `${metadata.uid} ${metadata.resourceVersion}`

/** Returns the children for one call. `close` triggers the handler again if someone else changed a child during the call. */
export function liveChildren(
  context: ChildWriting & Refereeing & Pick<SyncContext, 'fence' | 'enqueue' | 'ownClient'>,
  object: TrackedObject,
  instance: ObjectInstance,
  { handler, body }: Task,
  checkpoint: Checkpoint,
): { readonly open: (signal: AbortSignal) => ChildSet; close(): void } {
  const { uid, children: tracker } = instance
  let foreignChanges: (() => Change<KubeObject>[]) | undefined

  function open(signal: AbortSignal): ChildSet {
    const inventory: InventoryStore = {
      read: async () => checkpoint.progress.children,
      async write(children): Promise<void> {
        await checkpoint.storeInventory(children, signal)
        if (!bodyIn(object, uid)) throw new StopError('deleted')
      },
    }
    const generator = handler as Handler<'generate'>
    const members: MemberSource = (resource, namespace, parent, isDeclared) => {
      if (isDeclared) reportUndeclaredKind(context, object, generator, resource)
      return context.members(resource, namespace, parent, isDeclared || namesKind(generator, resource) === true)
    }
    const { ownClient: client, name, digestKey, signer, onRestore } = context
    const set = openChildren({ client, name, digestKey, signer, onRestore, members }, object.kind, body, {
      warn: (reason, message) => warnAbout(context, object, body, reason, message),
      ...setOptionsOf(generator, signal),
      inventory,
      history: tracker.historyOf(handler),
      referee: refereeOfChildren(context, object, instance, handler),
    })
    /** The versions of children that this call has written, and the uids of those that it has deleted. */
    const ours = new Set<string>()
    const changes = tracker.collect(handler)
    foreignChanges = () =>
      changes().filter(({ before, after }) => !ours.has(after ? versionOf(after) : (before?.metadata.uid ?? '')))
    return {
      async list(): Promise<ObservedChildren> {
        // A `kubectl replace` while no operator was running has erased the inventory, and may have dropped children too.
        const mayBeLost =
          !checkpoint.progress.children && instance.state.volatile.wasListed && body.metadata.generation !== 1
        const found =
          mayBeLost && tracker.beginSearch(handler) && (await searchChildren(context, object, body, generator, signal))
        if (found) await inventory.write(found)
        const existing = await set.list()
        // The listing may have taken long, and the handler must not be called after the Lease has been lost.
        context.fence.check()
        context.fence.closed.throwIfAborted()
        return existing
      },
      async apply(children, options): Promise<ApplyReport> {
        const report = await set.apply(children, options)
        for (const { action, object: child } of report.results.filter(isChildChange))
          if (child) ours.add(versionOf(child)).add(action === 'pruned' ? child.metadata.uid : '')
        tracker.setHeld(
          handler,
          report.results.filter(({ action }) => action === 'held'),
        )
        return report
      },
    }
  }

  return {
    open,
    close(): void {
      const changes = foreignChanges?.() ?? []
      for (const { before, after } of changes) object.trigger(handler, causeOf('child', after ?? before))
      if (changes.length > 0) context.enqueue(object)
    },
  }
}
