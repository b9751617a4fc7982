// Warns of a child whose creation has landed after its parent's cleanup. A slow request can do that, and so can a replica
// that was suspended just as it sent one. Such a child has no owner reference, so nothing else would ever notice it.
//
// It is not deleted, because a child that was orphaned on purpose looks the same on a watch that lags.

import { describe, managerOf, markOf, parentLabelOf, refOf } from '@keelson/apply/internal'
import type { Change } from '@keelson/cache'
import { messageOf } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { entriesOf } from '@keelson/patch/internal'
import type { OperatorContext } from '../model/context.ts'
import { bodyIn, type ObjectKey } from '../model/served-kind.ts'
import { loggerFor, warnAbout } from '../report/channels.ts'
import { type Directory, parentIn } from './triggers.ts'

/** Older children also appear, when a replica takes over a shard. Asking the server about each of those would be costly. */
const NEW_FOR_MS = 5 * 60_000

export function warnIfLate(
  context: OperatorContext,
  directory: Directory,
  { before, after }: Change<KubeObject>,
): void {
  if (before || !after || after.metadata.ownerReferences?.length) return
  const [mark, uid] = [markOf(context.name, after), after.metadata.labels?.[parentLabelOf(context.name)]]
  const parent = mark && parentIn(directory, mark.owner)
  if (!parent || mark.keep || !uid) return
  const cached = bodyIn(parent, uid)
  if (cached && !cached.metadata.deletionTimestamp) return
  // A restore can make a child before its parent, but does so under a field manager of its own.
  const isOurs = entriesOf(after).some(({ manager }) => manager === managerOf(context, mark.set))
  const isNew = context.clock.now() - Date.parse(after.metadata.creationTimestamp ?? '') < NEW_FOR_MS
  if (isOurs && isNew)
    confirmAndWarn(context, parent, uid, after as KubeObject).catch((error: unknown) =>
      loggerFor(context, parent).debug(`Cannot tell whether a child was left behind: ${messageOf(error)}`),
    )
}

/** Either watch may lag, so this asks the API server about both objects. */
async function confirmAndWarn(
  context: OperatorContext,
  parent: ObjectKey,
  uid: string,
  child: KubeObject,
): Promise<void> {
  const options = { metadataOnly: true, signal: context.stopping } as const
  const owner = await parent.kind.api.find(parent.name, { ...options, namespace: parent.namespace })
  if (owner?.metadata.uid === uid) return
  const live = await context.client.resource({ apiVersion: child.apiVersion, kind: child.kind }).find(child, options)
  if (live?.metadata.uid !== child.metadata.uid || live.metadata.deletionTimestamp) return
  const message = `${describe(refOf(child))} is left behind: it appeared after its parent had gone. Delete it, unless you want to keep it.`
  warnAbout(context, parent, child, 'LeftBehind', message)
}
