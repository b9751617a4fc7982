// Keeps `spec.conversion` of a CRD up to date.

import { type Client, describeResource, DiscoveryError } from '@keelson/contracts'
import type { JsonObject, KubeObject } from '@keelson/patch'
import type { Conversion } from '@keelson/registry'
import { clientConfigOf } from './entries.ts'
import type { Registration } from './registration.ts'
import { createWriteTracker, type FightReporting } from './write-tracker.ts'

export function conversionRegistration({ hub, path }: Conversion, reporting: FightReporting): Registration {
  const name = describeResource(hub)
  const ref = 'apiextensions.k8s.io/v1/customresourcedefinitions'
  type Stanza = { strategy: string; webhook?: { clientConfig?: JsonObject; conversionReviewVersions: string[] } }
  const writes = createWriteTracker<Stanza>(
    reporting,
    { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', metadata: { name } },
    ['f:spec', 'f:conversion'],
  )
  const stanzaIn = (crd: KubeObject): Stanza => (crd.spec as { conversion: Stanza }).conversion
  // This is a JSON Patch, because a merge patch would leave an old `url` next to a new `service`.
  const write = (client: Client, crd: KubeObject, value: Stanza): Promise<KubeObject> =>
    client.resource(ref).patch(crd, [
      { op: 'replace', path: '/metadata/resourceVersion', value: crd.metadata.resourceVersion },
      { op: 'add', path: '/spec/conversion', value },
    ])

  return {
    async update(client, target): Promise<boolean> {
      const crd = await client.resource(ref).find(name)
      if (!crd)
        throw new DiscoveryError(
          'unknown',
          `The cluster has no CustomResourceDefinition ${name} to convert. Install it.`,
        )
      const found = stanzaIn(crd)
      const clientConfig = clientConfigOf(target, path, found.webhook?.clientConfig)
      const wanted = { strategy: 'Webhook', webhook: { clientConfig, conversionReviewVersions: ['v1'] } }
      if (!writes.needsWrite(crd, found, wanted)) return false
      writes.record(found, wanted, stanzaIn(await write(client, crd, wanted)))
      return true
    },
    async undo(client): Promise<boolean> {
      const crd = await client.resource(ref).find(name)
      const old = crd && writes.toRestore(stanzaIn(crd))
      if (old) await write(client, crd, old.part)
      return old !== undefined
    },
  }
}
