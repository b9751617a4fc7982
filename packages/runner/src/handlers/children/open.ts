// Opens the apply set that holds one generate handler's children.

import type { ApplySet } from '@keelson/apply'
import { type MemberSource, openApplySet } from '@keelson/apply/internal'
import { unlessAborted } from '@keelson/contracts'
import { type Handler, ofKind } from '@keelson/registry'
import type { Body, ServedKind } from '../../model/served-kind.ts'
import type { SyncContext } from '../../model/tracked-object.ts'

export type ChildWriting = Pick<
  SyncContext,
  'client' | 'name' | 'digestKey' | 'signer' | 'onRestore' | 'members' | 'stopping' | 'isClusterWide'
>

type SetOptions = Partial<Parameters<typeof openApplySet>[1]> & { readonly id: string; readonly signal: AbortSignal }

type Opening = Pick<ChildWriting, 'client' | 'name' | 'digestKey' | 'signer' | 'onRestore'> & {
  readonly members?: MemberSource
}

/** Opens one set of an object's children. Without `members`, they are listed from the server rather than from a watch. */
export function openChildren(context: Opening, kind: ServedKind, owner: Body, options: SetOptions): ApplySet {
  return openApplySet(context.client, completeOptions(context, kind, owner, options))
}

export function completeOptions(
  { name, digestKey, signer, members, onRestore }: Opening,
  { handlers }: ServedKind,
  owner: Body,
  options: SetOptions,
): Parameters<typeof openApplySet>[1] {
  return {
    signer,
    ...options,
    owner,
    name,
    digestKey,
    // A watch can take long to list, and the call must still be able to time out.
    members: members && ((...wanted) => unlessAborted(members(...wanted), options.signal)),
    siblings: ofKind(handlers, 'generate').map(({ id }) => id),
    inherit: onRestore === 'adopt',
  }
}

export function setOptionsOf({ id, formerly, applying }: Handler<'generate'>, signal: AbortSignal): SetOptions {
  return { ...applying, id, formerly, signal }
}
