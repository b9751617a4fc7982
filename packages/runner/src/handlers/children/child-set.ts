// Connects a generate handler to its children in the cluster.

import type { ApplyReport, ApplySet } from '@keelson/apply'
import { type InventoryStore, type MemberSource, openApplySet } from '@keelson/apply/internal'
import type { Task } from '@keelson/causation'
import { type ObservedChildren, StopError, unlessAborted } from '@keelson/contracts'
import { type Handler, ofKind } from '@keelson/registry'
import type { Checkpoint } from '../../invoke/checkpoint.ts'
import { type ChildSet, isChildChange } from '../../invoke/generate.ts'
import type { ObjectInstance } from '../../model/object-instance.ts'
import { type Body, bodyIn, type ServedKind } from '../../model/served-kind.ts'
import type { SyncContext, TrackedObject } from '../../model/tracked-object.ts'
import { reportUndeclaredKind } from '../../report/outcomes.ts'
import { type Refereeing, refereeOfChildren } from '../../write/referee.ts'

export type ChildWriting = Pick<SyncContext, 'client' | 'name' | 'digestKey' | 'onRestore' | 'members' | 'stopping'>

type SetOptions = Partial<Parameters<typeof openApplySet>[1]> & { readonly id: string; readonly signal: AbortSignal }

/** Opens one set of an object's children. Without `members`, they are listed from the server rather than from a watch. */
export function openChildren(
  context: Pick<ChildWriting, 'client' | 'name' | 'digestKey' | 'onRestore'> & { readonly members?: MemberSource },
  { handlers }: ServedKind,
  owner: Body,
  options: SetOptions,
): ApplySet {
  const { client, name, digestKey, members, onRestore } = context
  return openApplySet(client, {
    ...options,
    owner,
    name,
    digestKey,
    // A watch can take long to list, and the call must still be able to time out.
    members: members && ((...wanted) => unlessAborted(members(...wanted), options.signal)),
    siblings: ofKind(handlers, 'generate').map(({ id }) => id),
    inherit: onRestore === 'adopt',
  })
}

export function setOptionsOf({ id, formerly, applying }: Handler<'generate'>, signal: AbortSignal): SetOptions {
  return { ...applying, id, formerly, signal }
}

const versionOf = ({ metadata }: Body): string => `${metadata.uid} ${metadata.resourceVersion}`

/** Returns the children for one call. `close` triggers the handler again if someone else changed a child during the call. */
export function liveChildren(
  context: ChildWriting & Refereeing & Pick<SyncContext, 'fence' | 'enqueue'>,
  object: TrackedObject,
  instance: ObjectInstance,
  { handler, body }: Task,
  checkpoint: Checkpoint,
): { readonly open: (signal: AbortSignal) => ChildSet; close(): void } {
  const { uid, children: tracker } = instance
  let hasForeignChanges: (() => boolean) | undefined

  function open(signal: AbortSignal): ChildSet {
    const inventory: InventoryStore = {
      read: async () => checkpoint.progress.children,
      async write(children): Promise<void> {
        await checkpoint.storeInventory(children, signal)
        if (!bodyIn(object, uid)) throw new StopError('deleted')
      },
    }
    const generator = handler as Handler<'generate'>
    const members: MemberSource = (resource, ...rest) => {
      reportUndeclaredKind(context, object, generator, resource)
      return context.members(resource, ...rest)
    }
    const { client, name, digestKey, onRestore } = context
    const set = openChildren({ client, name, digestKey, onRestore, members }, object.kind, body, {
      ...setOptionsOf(generator, signal),
      inventory,
      history: tracker.historyOf(handler),
      referee: refereeOfChildren(context, object, instance, handler),
    })
    /** The versions of children that this call has written, and the uids of those that it has deleted. */
    const ours = new Set<string>()
    const changes = tracker.collect(handler)
    hasForeignChanges = () =>
      changes().some(({ before, after }) => !ours.has(after ? versionOf(after) : (before?.metadata.uid ?? '')))
    return {
      async list(): Promise<ObservedChildren> {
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
      if (!hasForeignChanges?.()) return
      object.trigger(handler)
      context.enqueue(object)
    },
  }
}
