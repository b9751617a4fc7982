// Finds an object's children when its stored inventory has been lost, among the kinds that the handler names.

import { findInventory, type Scope } from '@keelson/apply/internal'
import { type Inventory, namedSelectorOf } from '@keelson/contracts'
import type { Handler } from '@keelson/registry'
import type { Body, ObjectKey } from '../../model/served-kind.ts'
import { type ChildWriting, completeOptions } from './open.ts'

export async function searchChildren(
  context: Omit<ChildWriting, 'stopping'>,
  { kind }: ObjectKey,
  body: Body,
  handler: Handler<'generate'>,
  signal: AbortSignal,
): Promise<Inventory | undefined> {
  const { client, isClusterWide } = context
  const { namespace } = body.metadata
  const resources = await Promise.all((handler.kinds ?? []).map((ref) => client.discovery.search(namedSelectorOf(ref))))
  const scopes = resources.flatMap(([resource]): Scope | [] => {
    // An operator that serves only some namespaces may not look across the cluster.
    const isConfined = resource?.namespaced === true && !isClusterWide
    if (!resource || (isConfined && !namespace)) return []
    return { apiVersion: resource.apiVersion, kind: resource.kind, namespace: isConfined ? namespace : undefined }
  })
  const options = { id: handler.id, formerly: handler.formerly, signal }
  return findInventory(client, completeOptions(context, kind, body, options), scopes)
}
