// Keeps `spec.conversion` of a CRD up to date.

import { type Client, describeResource, DiscoveryError } from '@keelson/contracts'
import { isEqual, valueAt } from '@keelson/diff'
import { type JsonObject, type KubeObject, toJson } from '@keelson/patch'
import { entriesOf, withoutDropped } from '@keelson/patch/internal'
import type { Conversion } from '@keelson/registry'
import { clientConfigOf } from './entries.ts'
import type { Registration } from './registration.ts'
import { createWriteTracker, type FightReporting } from './write-tracker.ts'

const CRDS = 'apiextensions.k8s.io/v1/customresourcedefinitions'

export function conversionRegistration({ hub, path }: Conversion, reporting: FightReporting): Registration {
  const name = describeResource(hub)
  type Stanza = { strategy: string; webhook?: { clientConfig?: JsonObject; conversionReviewVersions: string[] } }
  const writes = createWriteTracker<Stanza>(
    reporting,
    { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', metadata: { name } },
    ['f:spec', 'f:conversion'],
  )
  const stanzaIn = (crd: KubeObject): Stanza => (crd.spec as { conversion: Stanza }).conversion
  const isOurs = (manager: string): boolean => manager === reporting.fieldManager
  // This is a JSON Patch, because a merge patch would leave an old `url` next to a new `service`.
  const write = (client: Client, crd: KubeObject, value: Stanza): Promise<KubeObject> =>
    client.resource(CRDS).patch(crd, [
      { op: 'replace', path: '/metadata/resourceVersion', value: crd.metadata.resourceVersion },
      { op: 'add', path: '/spec/conversion', value },
    ])

  return {
    async update(client, target): Promise<boolean> {
      const crd = await client.resource(CRDS).find(name)
      if (!crd)
        throw new DiscoveryError(
          'unknown',
          `The cluster has no CustomResourceDefinition ${name} to convert. Install it.`,
        )
      // The old versions have been retired, and this replica is about to be replaced.
      if ((valueAt(crd, 'spec.versions') as unknown[]).length === 1) return false
      const found = stanzaIn(crd)
      const clientConfig = clientConfigOf(target, path, found.webhook?.clientConfig)
      const wanted = { strategy: 'Webhook', webhook: { clientConfig, conversionReviewVersions: ['v1'] } }
      const isStale = writes.needsWrite(crd, found, wanted)
      const stored = isStale ? await write(client, crd, wanted) : crd
      if (isStale) writes.record(found, wanted, stanzaIn(stored))
      await disownConversion(client, stored, isOurs)
      return isStale
    },
    async undo(client): Promise<boolean> {
      const crd = await client.resource(CRDS).find(name)
      const old = crd && writes.toRestore(stanzaIn(crd))
      if (old) await disownConversion(client, await write(client, crd, old.part), isOurs)
      return old !== undefined
    },
  }
}

/**
 * Ends the claims that these managers' updates have on a CRD's conversion, and leaves its value alone. When the last old
 * version is retired, server-side apply removes only the fields that nobody else owns. A `caBundle` that stayed behind
 * would make the CRD invalid.
 */
export async function disownConversion(
  client: Client,
  crd: KubeObject,
  isManager: (manager: string) => boolean,
): Promise<void> {
  const managedFields = entriesOf(crd).flatMap((entry) => {
    const { manager = '', operation, fieldsV1: fields } = entry
    const claims = fields?.['f:spec']?.['f:conversion']
    if (!claims || operation !== 'Update' || !isManager(manager)) return entry
    const fieldsV1 = withoutDropped(fields, { 'f:spec': { 'f:conversion': claims } }, { spec: {} })
    return fieldsV1 ? { ...entry, fieldsV1 } : []
  })
  if (isEqual(managedFields, entriesOf(crd))) return
  // The server reads an empty list as no change, and a list with one empty entry as no managers.
  const metadata = {
    resourceVersion: crd.metadata.resourceVersion,
    managedFields: managedFields.length > 0 ? managedFields : [{}],
  }
  await client.resource(CRDS).patch(crd, toJson({ metadata }) as JsonObject)
}
