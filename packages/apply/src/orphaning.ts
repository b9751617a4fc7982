// Makes the API server record that an owner was deleted with the Orphan policy, even while no operator is running.
//
// Such a deletion adds the finalizer `orphan`, and the garbage collector soon removes it again. A child without an owner
// reference shows no trace of that. So we add an entry to the owner's `managedFields` that claims this finalizer before
// it exists. A deletion adds finalizers without touching `managedFields`, but the collector's patch takes the removed
// finalizer from every manager. An entry that has lost its claim therefore proves that the children were orphaned.

import { fieldManagerOf } from '@keelson/contracts'
import { hasFinalizer, type JsonObject, type Referable, toJson } from '@keelson/patch'
import { entriesOf, type FieldSet, guardByValue, ownershipOf } from '@keelson/patch/internal'
import { refOf } from './marks.ts'
import { retryOnConflict } from './requests.ts'
import { ownerApi } from './stores.ts'
import type { Run, SetContext } from './types.ts'

const ORPHAN = 'v:"orphan"'

const witnessOf = ({ name }: SetContext): string => fieldManagerOf(`${name}/keelson-orphan-witness`)

function claimsOn(set: SetContext, owner: Referable | undefined): FieldSet | undefined {
  return owner && ownershipOf(owner, witnessOf(set)).ours?.['f:metadata']?.['f:finalizers']
}

export function wasOrphaned(set: SetContext, owner: Referable | undefined): boolean {
  const claims = claimsOn(set, owner)
  return hasFinalizer(owner?.metadata?.finalizers, 'orphan') || (claims !== undefined && !claims[ORPHAN])
}

/** Adds the entry to the owner, unless it is there. Call this before making a child that has no owner reference. */
export async function watchForOrphaning(run: Run): Promise<void> {
  const { owner, signal } = run
  if (!owner || claimsOn(run, owner)?.[ORPHAN]) return
  const api = ownerApi(run)
  const manager = witnessOf(run)
  // The second claim is on a finalizer that never exists. It keeps the server from dropping the entry as empty.
  const fieldsV1 = { 'f:metadata': { 'f:finalizers': { [ORPHAN]: {}, [`v:"${run.name}/never-set"`]: {} } } }
  const read = await api.find(owner, { metadataOnly: true, signal })
  await retryOnConflict(run, api, refOf(owner), read, async (live) => {
    // A claim that was lost during a deletion is the very record that we want, and must not be renewed.
    if (live?.metadata.uid !== run.parent || live.metadata.deletionTimestamp) await run.checkOwner(true)
    else if (!claimsOn(run, live)?.[ORPHAN]) {
      const entry = { manager, operation: 'Apply', apiVersion: owner.apiVersion, fieldsType: 'FieldsV1', fieldsV1 }
      const managedFields = [...entriesOf(live).filter((other) => other.manager !== manager), entry]
      // The patch has no version guard, so that it also lands on an owner that someone else writes constantly.
      const operations = guardByValue(toJson({ metadata: { managedFields } }) as JsonObject, live)
      await api.patch(refOf(owner).name ?? '', operations, { namespace: live.metadata.namespace, signal })
    }
    return { action: 'updated' }
  })
}
